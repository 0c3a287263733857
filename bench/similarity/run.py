#!/usr/bin/env python3
"""Plants disguised copies among independent work, and counts those that each detector finds.

CORPUS holds a folder for each task, and in it a library for each author: TASK/AUTHOR.rs. For each
task and disguise, a few authors are copied. A copy is found if its pair scores above 99% of the
task's independent pairs. The detectors work on the same classes, in this one run.

    pip install -r bench/similarity/requirements.txt
    mkdir PEER && cd PEER && npm install --ignore-scripts @dodona/dolos-lib@3.5.1 node-gyp
    # then, in node_modules/{tree-sitter,tree-sitter-compat,@dodona/dolos-parsers}: node-gyp rebuild
"""

import argparse
import itertools
import math
import random
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import detectors
from detectors import Class, Pair, Scores
from disguise import DISGUISES, Disguise

ROOT = Path(__file__).resolve().parents[2]
FEWEST_AUTHORS = 5


def read_corpus(corpus: Path) -> dict[str, Class]:
    """Authors get plain ids, whatever their files are called."""
    tasks = {task.name: sorted(task.glob("*.rs")) for task in sorted(corpus.iterdir())}
    return {
        task: {f"a{number:02}": path.read_text() for number, path in enumerate(paths)}
        for task, paths in tasks.items()
        if len(paths) >= FEWEST_AUTHORS
    }


def pairs_of(students: Class) -> list[Pair]:
    return [frozenset(pair) for pair in itertools.combinations(students, 2)]


def copies_of(students: Class, disguise: Disguise, count: int, luck: random.Random) -> Class:
    """Of some of the authors whose work the disguise changes."""
    disguised = {author: disguise(source, luck) for author, source in students.items()}
    changed = [
        author for author in students if disguised[author].split() != students[author].split()
    ]
    return {
        f"{author}c": disguised[author] for author in luck.sample(changed, min(count, len(changed)))
    }


def found(scores: Scores, students: Class, planted: list[Pair]) -> int:
    independent = sorted(scores.get(pair, 0.0) for pair in pairs_of(students))
    bar = independent[math.ceil(0.99 * len(independent)) - 1]
    return sum(scores.get(pair, 0.0) > bar for pair in planted)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument(
        "--dolos", type=Path, required=True, help="the folder where it is installed"
    )
    parser.add_argument("--botmark", type=Path, default=ROOT / "target/release/botmark")
    parser.add_argument("--copies", type=int, default=3, help="for each task and disguise")
    parser.add_argument(
        "--lines", type=int, default=50, help="copy in tasks whose middle solution is this long"
    )
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    tasks = read_corpus(options.corpus)

    alarms = {
        task: detectors.botmark(options.botmark, students) for task, students in tasks.items()
    }
    pairs = sum(len(pairs_of(students)) for students in tasks.values())
    flagged = sum(len(flags) for _, flags, _ in alarms.values())
    short = sum(len(authors) for _, _, authors in alarms.values())
    programs = sum(map(len, tasks.values()))
    print(
        f"independent: {len(tasks)} tasks, {programs} programs ({short} too short), {pairs} pairs"
    )
    print(f"flagged by botmark: {flagged} ({flagged / pairs:.2%})", flush=True)

    def middle_length(students: Class) -> int:
        return sorted(source.count("\n") for source in students.values())[len(students) // 2]

    tasks = {
        task: students
        for task, students in tasks.items()
        if middle_length(students) >= options.lines
    }
    peers: dict[str, Callable[[Class], Scores]] = {
        "Dolos": lambda students: detectors.dolos(options.dolos, students),
        "copydetect": detectors.copy_detect,
    }
    columns = ["copies", "botmark", *peers, "flagged"]
    print(
        f"\n{f'found, in {len(tasks)} tasks':<20}" + "".join(f"{column:>12}" for column in columns)
    )
    for disguise in DISGUISES:
        counts: Counter[str] = Counter()
        for task, students in tasks.items():
            copies = copies_of(
                students,
                disguise,
                options.copies,
                random.Random(f"{options.seed} {task} {disguise.__name__}"),
            )
            planted = [frozenset((copy, copy.removesuffix("c"))) for copy in copies]
            if planted:
                scores, flags, _ = detectors.botmark(options.botmark, students | copies)
                counts.update(copies=len(planted), flagged=len(flags.intersection(planted)))
                counts.update(botmark=found(scores, students, planted))
                counts.update(
                    {
                        name: found(peer(students | copies), students, planted)
                        for name, peer in peers.items()
                    }
                )
        print(
            f"{disguise.__name__:<20}" + "".join(f"{counts[column]:>12}" for column in columns),
            flush=True,
        )


if __name__ == "__main__":
    main()
