"""Tables on disk, written once and read by mapping them into memory."""

import os
import uuid
from pathlib import Path

import pyarrow as pa

from ontology.errors import MetaphorKGError


def write(folder: Path, **tables: pa.Table) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        # A reader, or a second worker on the same task, never sees half a file.
        with (draft := folder / f"{name}.{uuid.uuid4().hex}").open("wb") as file:
            with pa.ipc.new_file(file, table.schema) as writer:
                writer.write_table(table.combine_chunks())
            file.flush()
            os.fsync(file.fileno())  # before the manifest that names it is committed
        draft.replace(folder / f"{name}.arrow")


def read(folder: Path, name: str) -> pa.Table:
    path = folder / f"{name}.arrow"
    try:
        return pa.ipc.open_file(pa.memory_map(str(path))).read_all()
    except (OSError, pa.ArrowInvalid) as error:
        raise MetaphorKGError(
            "This part of the project's corpus is missing or damaged.",
            "Copy the whole project again, or move its `corpus` folder away and run `build`. "
            "On a cluster, every worker must see the project at this path.",
            path,
        ) from error
