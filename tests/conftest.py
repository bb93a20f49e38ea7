import os
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import POSTS, SEEDS, require, write
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect, sync_playwright

from kgbuilder import Project
from ontology.exchange.snapshot import Snapshot
from ontology.store.database import transaction

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

JARS = (
    "owlapi-distribution commons-rdf-api guava caffeine hppcrt slf4j-api slf4j-nop commons-io xz "
    "atinject-jsr330-api jsr305 rdf4j-model rdf4j-model-api rdf4j-rio-api rdf4j-util"
).split()


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("METAPHORKG_DATA", "")
    require(folder and Path(folder).is_dir(), "METAPHORKG_DATA names no folder of public data")
    return Path(folder)


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The bundled example. Tests only read it."""
    with Project(tmp_path_factory.mktemp("demo") / "example") as project:
        project.demo()
        yield project


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small") / "love"
    Project(folder).build(write(folder / "posts.csv", POSTS), write(folder / "seeds.csv", SEEDS))
    # Of the lexicon's words it keeps the seeds alone, which makes every export a tenth as large.
    with transaction(folder / "graph.sqlite", write=True) as store:
        compact = Snapshot(store).compact()
        store.replace_layer("bundled", compact.intersection(store.layer("bundled")))
    return folder


@pytest.fixture
def project(built, tmp_path):
    """A small project of the test's own, which has been moved since it was built."""
    with Project(shutil.copytree(built, tmp_path / "愛 情")) as copy:
        yield copy


@pytest.fixture(scope="session")
def owlapi(tmp_path_factory):
    jars = [Path(f"/usr/share/java/{name}.jar") for name in JARS]
    require(shutil.which("javac") and jars[0].exists(), "needs a JDK and libowlapi-java")
    classes = tmp_path_factory.mktemp("classes")
    path = os.pathsep.join(map(str, [classes, *jars]))
    source = Path(__file__).parent / "owlapi/Tool.java"
    subprocess.run(["javac", "-encoding", "utf8", "-cp", path, "-d", classes, source], check=True)

    def run(*commands):
        done = subprocess.run(
            ["java", "-Dfile.encoding=UTF-8", "-cp", path, "Tool", *map(str, commands)],
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"LC_ALL": "C.UTF-8"},
        )
        assert not done.returncode, done.stderr[:3000]
        return done.stdout.splitlines()

    return run


@pytest.fixture(scope="module")
def browser():
    require(path := shutil.which("chromium"), "needs Chromium on the PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--no-proxy-server"])
