#!/usr/bin/env python3
"""Times `botmark similarity` on a large class, once the builds are in the cache. Needs Linux.

Each student has a library of about 150 lines, made of statements drawn from a pool in which a few
are common and most are rare. One student in twenty copies another, in clusters of up to 50.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

from course import write_course

ROOT = Path(__file__).resolve().parents[2]


def expression(luck: random.Random, depth: int = 2) -> str:
    if depth == 0:
        return luck.choice(["a", "b", "c", "(v.len() as u32)", f"{luck.randrange(64)}u32"])
    left, right = expression(luck, depth - 1), expression(luck, luck.randrange(depth))
    method = luck.choice(
        ["wrapping_add", "wrapping_mul", "saturating_sub", "min", "max", "abs_diff", "rotate_left"]
    )
    return luck.choice([f"{left}.{method}({right})", f"({left} {luck.choice('^|&')} {right})"])


def statement(luck: random.Random) -> str:
    step = f"{luck.choice('abc')} = {expression(luck)};"
    return luck.choice(
        [step, step, f"if {expression(luck, 1)} > {luck.choice('abc')} {{ {step} }}"]
    )


def library(pool: list[str], luck: random.Random) -> str:
    def function(number: int) -> str:
        body = "\n    ".join(pool[int(len(pool) * luck.random() ** 4)] for _ in range(22))
        return f"pub fn f{number}(v: &[u32], mut a: u32, mut b: u32, mut c: u32) -> u32 {{\n    {body}\n    a ^ b ^ c\n}}\n"

    return "".join(map(function, range(6)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--botmark", type=Path, default=ROOT / "target/release/botmark")
    parser.add_argument("--students", type=int, default=2000)
    options = parser.parse_args()
    luck = random.Random(1)
    pool = [statement(luck) for _ in range(100_000)]
    students = {f"u{number:07}": library(pool, luck) for number in range(options.students)}
    ids = list(students)
    copiers = ids[-(len(ids) // 20) :]
    for number, copier in enumerate(copiers):
        students[copier] = students[ids[number // 50]] + library(pool, luck).split("pub fn f1")[
            0
        ].replace("f0", "g")

    with tempfile.TemporaryDirectory() as folder:
        write_course(Path(folder), students)
        command = [str(options.botmark), "similarity", "--course", folder]
        for run in ("with the builds", "from the cache"):
            start = time.perf_counter()
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            assert status == 0
            wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
            print(
                f"{run}: {wall:.1f} s, {cpu:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MiB",
                flush=True,
            )
        report = json.loads(Path(folder, "reports/similarity/similarity.json").read_text())
    print("clusters:", [len(cluster["ids"]) for cluster in report["clusters"]])


if __name__ == "__main__":
    main()
