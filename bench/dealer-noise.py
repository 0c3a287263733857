#!/usr/bin/env python3
"""How far the demo class's Dealer marks move between seeds. Usage: dealer-noise.py [BOTMARK]"""

import csv
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SEEDS = range(1, 6)


def marks(botmark: str, course: Path, seed: int) -> list[dict[str, str]]:
    grade = [botmark, "grade", "--course", str(course), "--submissions", str(ROOT / "submissions"), "--seed", str(seed)]
    # Exit code 1 is for students who handed in no Dealer, and so nothing that this course asks for.
    if subprocess.run(grade, stdout=subprocess.DEVNULL, check=False).returncode not in (0, 1):
        sys.exit("botmark grade failed")
    with (course / "reports/marks.csv").open(encoding="utf-8-sig") as file:
        return [row for row in csv.DictReader(file) if float(row["dealer"] or 0) > 0]


def main() -> None:
    botmark = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "target/release/botmark")
    with tempfile.TemporaryDirectory() as folder:
        exercise = f"[[exercise]]\nname = 'dealer'\ngraphs = '{ROOT / 'graphs/dealer'}'\n"
        (Path(folder) / "assignment.toml").write_text(f"format = 1\nseed = 0\n{exercise}")
        runs = [marks(botmark, Path(folder), seed) for seed in SEEDS]
    for column in ("dealer", "dealer_functionality"):
        spreads = [statistics.stdev(float(row[column]) for row in rows) for rows in zip(*runs, strict=True)]
        print(f"{column}: {len(spreads)} students, mean {statistics.mean(spreads):.2f}, largest {max(spreads):.2f}")


if __name__ == "__main__":
    main()
