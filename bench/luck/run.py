#!/usr/bin/env python3
"""How far the demo class's marks move between seeds."""

import argparse
import csv
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXERCISES = ["greedy", "quick", "dealer"]


def marks(botmark: Path, course: Path, seed: int) -> list[dict[str, str]]:
    grade = [str(botmark), "grade", "--course", str(course), "--seed", str(seed)]
    # Exit code 1 is for students who handed in nothing that this course asks for.
    if subprocess.run(grade, stdout=subprocess.DEVNULL, check=False).returncode not in (0, 1):
        sys.exit("botmark grade failed")
    with (course / "reports/marks.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--botmark", type=Path, default=ROOT / "target/release/botmark")
    parser.add_argument("--exercises", nargs="+", choices=EXERCISES, default=EXERCISES)
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--submissions", type=Path, default=ROOT / "submissions")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder)
        shutil.copytree(ROOT / "graphs", course / "graphs")
        shutil.copytree(args.submissions, course / "submissions")
        tables = "".join(f"[[exercise]]\nname = '{name}'\n" for name in args.exercises)
        (course / "assignment.toml").write_text(f"format = 2\nseed = 0\n{tables}")
        runs = [marks(args.botmark, course, seed) for seed in range(1, args.seeds + 1)]
    for column in (name + part for name in args.exercises for part in ("", "_functionality")):
        students = [[float(row[column] or 0) for row in rows] for rows in zip(*runs, strict=True)]
        spreads = [(statistics.stdev(it), statistics.mean(it)) for it in students if any(it)]
        mean, (largest, around) = statistics.mean(it[0] for it in spreads), max(spreads)
        print(
            f"{column}: {len(spreads)} students, mean {mean:.2f}, "
            f"largest {largest:.2f} (around {around:.0f})"
        )


if __name__ == "__main__":
    main()
