#!/usr/bin/env python3
"""Grades hand-ins at a tenth of each limit and at the limit, and one at every limit. Needs Linux.

Gives the CPU seconds and peak memory of botmark's own process, without rustc's. Each runs under a
`ulimit -d` of 768 MiB.
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import work

ROOT = Path(__file__).resolve().parents[2]
CAP_MIB = 768
ASSIGNMENT = """format = 1
seed = 7
exercise = [
    { name = "greedy", generations = 2 },
    { name = "quick", generations = 2 },
    { name = "model" },
    { name = "broker" },
    { name = "dealer", rounds = 2 },
    { name = "library", kind = "tests" },
]
"""


def write_course(course: Path) -> None:
    files = {"assignment.toml": ASSIGNMENT, "tests/t.rs": "#[test] fn go() { library::go(()); }"}
    for maze in ["graphs/released/simple.toml", "graphs/dealer/market-1.toml"]:
        files[maze] = (ROOT / maze).read_text()
    for path, text in files.items():
        (course / path).parent.mkdir(parents=True, exist_ok=True)
        (course / path).write_text(text)
    (course / "submissions").mkdir()


def hand_in(course: Path, shape: Callable[[int], work.Files], size: int) -> None:
    with zipfile.ZipFile(course / "submissions/u0000001.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in shape(size).items():
            archive.writestr(f"u0000001/{path}", text)


def grade(botmark: Path, course: Path) -> tuple[float, float]:
    """Seconds of CPU and peak MiB. Exits unless every answer was built and marked."""
    command = [str(botmark), "grade", "--jobs", "1"]
    environment = os.environ | {"BOTMARK_CACHE": str(course / "cache")}
    command = ["sh", "-c", f'ulimit -d {CAP_MIB << 10} && exec "$@"', "sh", *command]
    child = subprocess.Popen(
        command,
        cwd=course,
        env=environment,
        stdout=subprocess.DEVNULL,
    )
    process, peak_kib = Path(f"/proc/{child.pid}"), 0
    while not os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        _, _, rest = (process / "status").read_text().partition("VmHWM:")
        peak_kib = int(rest.split()[0]) if rest else peak_kib
        time.sleep(0.02)
    ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
    code = child.wait()
    marks = (course / "reports/marks.csv").read_text()
    if code != 0 or "compile" in marks or ",marked," not in marks:
        student = json.loads((course / "reports/results.json").read_text())["students"][0]
        errors = [answer["compile_error"] for answer in student["exercises"]]
        sys.exit(f"grade exited with {code}\n{marks}{errors}")
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), peak_kib / 1024


def main() -> None:
    shapes = {shape.__name__: shape for shape in [*work.SHAPES, work.everything]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--botmark", type=Path, default=ROOT / "target/release/botmark")
    parser.add_argument("--shapes", nargs="+", choices=shapes, default=list(shapes))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder)
        write_course(course)
        print(f"{'':<16}{'CPU s':>8}{'MiB':>6}{'x10: s':>8}{'MiB':>6}")
        for name in arguments.shapes:
            is_last = shapes[name] is work.everything
            print(f"{name:<16}{'':<{14 * is_last}}", end="")
            for size in [10] if is_last else [1, 10]:
                # In a process of its own, so that this one stays small.
                writer = multiprocessing.Process(target=hand_in, args=(course, shapes[name], size))
                writer.start()
                writer.join()
                seconds, mib = grade(arguments.botmark.resolve(), course)
                print(f"{seconds:8.2f}{mib:6.0f}", end="", flush=True)
                if mib > CAP_MIB:
                    sys.exit(f"\n{name} passed {CAP_MIB} MiB")
            print()


if __name__ == "__main__":
    main()
