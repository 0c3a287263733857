#!/usr/bin/env python3
"""Times `botmark model` against SPIN. Needs Linux, `spin` and `gcc`.

A model with a Promela twin beside it (same name, .pml) is also given to SPIN, which must find the
same number of states. SPIN's time leaves out compiling its verifier.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
# Deep enough for its depth-first search to finish, with a table that it need not grow.
PAN = ["./pan", "-m3000000", "-w23", "-n"]


class Run(NamedTuple):
    cpu: float
    user: float
    mebibytes: float
    output: str


def measure(command: list[str], folder: str = ".") -> Run:
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_utime, usage.ru_maxrss / 1024, output)


def spin(model: Path, runs: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(model, folder)
        measure(["spin", "-a", model.name], folder)
        measure(["gcc", "-O2", "-DSAFETY", "-DNOREDUCE", "-w", "-o", "pan", "pan.c"], folder)
        return min(measure(PAN, folder) for _ in range(runs))


def show(model: Path, tool: str, states: int, run: Run) -> None:
    figures = f"{states:,} | {run.cpu:.2f} | {run.user:.2f} | {run.mebibytes:.0f}"
    print(f"| {model.name} | {tool} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, help="more FSP files to time")
    parser.add_argument("--botmark", default=str(HERE.parents[1] / "target/release/botmark"))
    parser.add_argument("--runs", type=int, default=3, help="the fastest is shown")
    args = parser.parse_args()
    print("| model | tool | states | CPU (s) | of which user (s) | peak memory (MiB) |")
    print("|---|---|---|---|---|---|")
    for model in sorted(HERE.glob("*.lts")) + args.models:
        ours = min(measure([args.botmark, "model", str(model), "--json"]) for _ in range(args.runs))
        states = json.loads(ours.output)["states"]
        show(model, "botmark", states, ours)
        if model.with_suffix(".pml").exists():
            theirs = spin(model.with_suffix(".pml"), args.runs)
            stored = re.search(r"(\d+) states, stored", theirs.output)
            if stored is None or int(stored[1]) != states or "too small" in theirs.output:
                sys.exit(f"SPIN did not search the same states:\n{theirs.output}")
            show(model, "SPIN", states, theirs)


if __name__ == "__main__":
    main()
