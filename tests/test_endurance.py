"""Nothing is lost to a kill, a full disk, other writers or a cluster's dead worker."""

import json
import os
import re
import resource
import signal
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from helpers import COMMAND, SEEDS, asserted, cli, errors, write

from kgbuilder import Project
from kgbuilder.corpus import shards

pytestmark = pytest.mark.release
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1"}


def sentences(project):
    with closing(sqlite3.connect(project.path / "graph.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with Project(project.path) as opened:
        assert opened.kwic("重擔").attrs["hits"] == 3
        said = opened.judgements()
    assert set(said["verdict"]) <= {"metaphorical"}
    return set(said["sentence"])


@pytest.mark.parametrize(("job", "kills"), [("judge", 35), ("import", 35), ("build", 30)])
def test_a_kill_at_any_moment_loses_nothing_that_was_acknowledged(project, job, kills):
    command = [sys.executable, Path(__file__).with_name("victim.py"), project.path, job, str(kills)]
    acknowledged, statuses = set(), []
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, env=ONE_THREAD) as victim:
        for line in victim.stdout:
            status, saved = json.loads(line)
            acknowledged.update(saved)
            statuses.append(status)
            assert acknowledged <= (held := sentences(project))
            assert job != "import" or len(held) % 20 == 0
            print(file=victim.stdin, flush=True)
    assert statuses.count(-signal.SIGKILL) == kills and set(statuses) <= {0, -signal.SIGKILL}
    project.build()
    assert acknowledged <= sentences(project) and not errors(project)


def limited(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


@pytest.mark.parametrize("room", [0, 6000, 60_000])
def test_a_full_disk_is_an_error_and_changes_nothing(project, tmp_path, room):
    """No file may grow past `room` bytes, and so writes fail at several stages of each job."""
    project.judge(sentence="冷戰 kept", word="冷戰", coder="A", verdict="m")
    before = asserted(project)
    sheet = write(
        tmp_path / "a.csv",
        "word,sentence,verdict\n" + "".join(f"冷戰,冷戰{n},m\n" for n in range(300)),
    )
    jobs = (
        ["import", sheet],
        ["build", "--corpus", write(tmp_path / "b.txt", "又冷戰了。" * 500)],
        ["judge", "--sentence", "冷戰", "--word", "冷戰", "--verdict", "m", "--coder", "A"],
    )
    for job in jobs:
        done = cli(*job, "-p", project.path, preexec_fn=limited(resource.RLIMIT_FSIZE, room))
        assert (
            done.returncode == 1
            and done.stderr.startswith("Error:")
            and "Traceback" not in done.stderr
        )
        assert asserted(project) == before
    project.build()
    assert sentences(project) == {"冷戰 kept"}


def test_four_writers_and_a_build_at_once(project):
    code = """import sys; from kgbuilder import Project
project = Project(sys.argv[1])
for n in range(25):
    project.judge(sentence=f"冷戰 {n}", word="冷戰", coder=sys.argv[2], verdict="m")"""
    writers = [
        subprocess.Popen([sys.executable, "-c", code, project.path, coder]) for coder in "ABCD"
    ]
    while any(writer.poll() is None for writer in writers):
        project.build(top=len(project.history()))
    assert [writer.returncode for writer in writers] == [0] * 4
    assert (
        len(sentences(project)) == 25 and len(project.judgements()) == 100 and not errors(project)
    )


def test_each_limit_is_refused_by_name_within_a_gigabyte(project, tmp_path):
    with (tmp_path / "big.owl").open("wb") as file:
        file.truncate(2**30 + 1)
    with (tmp_path / "line.jsonl").open("w") as file:
        file.writelines(['{"text": "', *["a" * 10**7] * 40, '"}'])
    os.link(tmp_path / "line.jsonl", tmp_path / "line.txt")
    os.link(tmp_path / "line.jsonl", tmp_path / "line.csv")
    os.link(tmp_path / "line.jsonl", tmp_path / "line.json")
    with (
        zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb,
        bomb.open("xl/sharedStrings.xml", "w") as member,
    ):
        member.writelines([bytes(10**7)] * 120)
    os.link(tmp_path / "bomb.xlsx", tmp_path / "bomb.docx")
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    write(
        tmp_path / "bomb.xml",
        f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{entities}]><TEI><text><p>&e10;</p></text></TEI>',
    )
    cases = [
        (["import", "big.owl"], "1 GB"),
        (["import", "bomb.xlsx"], "200 MB"),
        (["import", "bomb.xml"], "amplification"),
        (["detect", "line.txt"], "20,000,000"),
        *(
            (["build", "--corpus", f"line.{suffix}"], "20,000,000")
            for suffix in ("txt", "jsonl", "json", "csv")
        ),
        (["build", "--corpus", "bomb.docx"], "200 MB"),
        (["build", "--corpus", "bomb.xml"], "amplification"),
        (
            ["query", "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i } ORDER BY ?i", "--memory", 0.1],
            "0.1 GB",
        ),
    ]
    for job, limit in cases:
        done = cli(
            *job,
            "-p",
            project.path,
            cwd=tmp_path,
            env=ONE_THREAD,
            preexec_fn=limited(resource.RLIMIT_DATA, 2**30),
        )
        assert limit in done.stderr and "Traceback" not in done.stderr, job


@pytest.fixture
def cluster(tmp_path):
    """Dask's own commands, on loopback."""
    dask, file = Path(COMMAND).with_name("dask"), tmp_path / "scheduler.json"
    shared = [
        "--host",
        "127.0.0.1",
        "--scheduler-file",
        file,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    with ExitStack() as stack:

        def start(*arguments):
            process = stack.enter_context(
                subprocess.Popen(
                    [dask, *arguments, *shared], stderr=subprocess.PIPE, text=True, cwd=tmp_path
                )
            )
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        address = next(
            filter(None, (re.search(r"Scheduler at: +(\S+)", line) for line in scheduler.stderr))
        )[1]
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        for worker in workers:
            assert any("Registered to" in line for line in worker.stderr)
        yield address, workers


def test_a_cluster_gives_the_local_result_even_when_a_worker_dies(
    cluster, example, tmp_path, monkeypatch
):
    monkeypatch.setattr(shards, "SIZE", 4000)
    address, workers = cluster
    inputs = example.path / "example/posts.csv", write(tmp_path / "seeds.csv", SEEDS)

    def kill_one(message):
        if "shard 2 of" in message:
            workers[0].kill()
            time.sleep(0.1)

    with (
        Project(tmp_path / "a/p") as local,
        Project(tmp_path / "b/p") as spread,
        Project(tmp_path / "c/p", kill_one) as hit,
    ):
        local.build(*inputs, workers=1)
        spread.build(*inputs, scheduler=address)
        assert spread.discover(scheduler=address).equals(local.discover(workers=1))
        hit.build(*inputs, scheduler=address)
        assert workers[0].wait() == -signal.SIGKILL and len(hit.lookup().corpus.shards) > 8
        assert asserted(spread) == asserted(hit) == asserted(local)
