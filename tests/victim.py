"""Does one job on a project in a forked child, and kills that at a random moment, again and again.

victim.py PROJECT JOB ROUNDS prints a line for each round: whether the child was killed, and which
judgements it had been told were saved. Forking a warm process is what makes a hundred rounds quick.
"""

import json
import os
import random
import signal
import sys
import time
from itertools import count
from pathlib import Path

from kgbuilder import Project

folder, job, rounds = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])


def judge(project, number, acknowledge):
    for each in range(20):
        project.judge(sentence=f"冷戰 {number}-{each}", word="冷戰", coder="A", verdict="m")
        acknowledge([f"冷戰 {number}-{each}"])


def take_in(project, number, acknowledge):
    sentences = [f"冷戰 {number}-{each}" for each in range(20)]
    sheet = folder.parent / f"{number}.csv"
    sheet.write_text(
        "word,sentence,verdict\n" + "".join(f"冷戰,{s},m\n" for s in sentences), "utf-8"
    )
    project.import_file(sheet, coder="B")
    acknowledge(sentences)


def build(project, number, acknowledge):
    project.judge(sentence=f"冷戰 {number}", word="冷戰", coder="A", verdict="m")
    acknowledge([f"冷戰 {number}"])
    (folder.parent / f"{number}.txt").write_text(f"第{number}次冷戰。", "utf-8")
    project.build(folder.parent / f"{number}.txt", workers=1)


def round_of(project, number, patience):
    source, sink = os.pipe()
    if not (child := os.fork()):
        work(project, number, lambda saved: os.write(sink, json.dumps(saved).encode() + b"\n"))
        os._exit(0)
    os.close(sink)
    if patience is not None:
        time.sleep(patience)
        os.kill(child, signal.SIGKILL)
    status = os.waitpid(child, 0)[1]
    with os.fdopen(source) as lines:
        return os.waitstatus_to_exitcode(status), [s for line in lines for s in json.loads(line)]


work, own, lots, numbers = (
    {"judge": judge, "import": take_in, "build": build}[job],
    Project(folder),
    random.Random(0),
    count(),
)
own.build(workers=1)
work(own, next(numbers), lambda _: None)
start = time.perf_counter()
round_of(own, next(numbers), None)
usual = time.perf_counter() - start
while rounds:
    status, saved = round_of(own, next(numbers), lots.uniform(0, usual))
    rounds -= status != 0
    print(json.dumps([status, saved]), flush=True)
    sys.stdin.readline()  # the test looks at the project before the next round
