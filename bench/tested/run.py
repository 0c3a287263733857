#!/usr/bin/env python3
"""Times marking the 20-test template against a cold `cargo test` of the same crate.

Usage: bench/tested/run.py [BOTMARK] [ROUNDS]
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def timed(command: list[str], folder: Path, env: dict[str, str]) -> tuple[float, float]:
    """Wall and CPU seconds of a command that must succeed."""

    def cpu() -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    wall_before, cpu_before = time.perf_counter(), cpu()
    subprocess.run(command, cwd=folder, env=os.environ | env, check=True, capture_output=True)
    return time.perf_counter() - wall_before, cpu() - cpu_before


def print_medians(times: dict[str, list[tuple[float, float]]], rounds: int) -> None:
    print(f"medians of {rounds} rounds\n{'':28}{'wall s':>8}{'CPU s':>8}")
    for name, pairs in times.items():
        wall, cpu = (statistics.median(column) for column in zip(*pairs))
        print(f"{name:28}{wall:8.2f}{cpu:8.2f}")


def as_crate(course: Path, crate: Path) -> None:
    """The course's solution and all of its tests, as Cargo wants them."""
    shutil.copytree(course / "solution", crate)
    shutil.copytree(course / "tests", crate / "tests")
    (crate / "tests/hidden/edges.rs").rename(crate / "tests/edges.rs")
    (crate / "Cargo.toml").write_text('[package]\nname = "fraction"\nedition = "2024"\n')


def main() -> None:
    botmark = str(Path(sys.argv[1] if len(sys.argv) > 1 else "target/release/botmark").resolve())
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 7
    times: dict[str, list[tuple[float, float]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch)
        course, crate = top / "course", top / "crate"
        timed([botmark, "init", str(course), "--template", "tests"], top, {})
        as_crate(course, crate)
        source = (crate / "src/lib.rs").read_text()
        mark = [botmark, "test", str(crate / "src/lib.rs")]
        cargo = ["cargo", "test", "--offline", "--", "--include-ignored"]
        for turn in range(rounds):
            cache = {"BOTMARK_CACHE": str(top / f"cache-{turn}")}
            target = {"CARGO_TARGET_DIR": str(top / f"target-{turn}")}
            for name, command, folder, env in [
                ("cargo test, cold", cargo, crate, target),
                ("botmark, empty cache", mark, course, cache),
                ("botmark, a new submission", mark, course, cache),
            ]:
                # New code each time, so that only the SDK can come from the cache.
                edited = source.replace('"zero denominator"', f'"zero denominator ({name})"')
                (crate / "src/lib.rs").write_text(edited)
                times.setdefault(name, []).append(timed(command, folder, env))
    print_medians(times, rounds)


if __name__ == "__main__":
    main()
