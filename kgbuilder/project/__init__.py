"""`Project`, the public API: a method for each command.

Methods import what they need, so that a query waits for neither pandas nor the segmenter.
"""

from kgbuilder.project.corpus import CorpusMethods
from kgbuilder.project.graph import GraphMethods
from kgbuilder.project.judging import JudgingMethods
from kgbuilder.project.models import ModelMethods


class Project(CorpusMethods, GraphMethods, JudgingMethods, ModelMethods):
    """A project folder. Several objects, threads and processes may use one at the same time."""
