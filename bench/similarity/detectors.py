"""Each detector's score for every pair of a class. A class is each author's source."""

import itertools
import json
import subprocess
import tempfile
from pathlib import Path

import copydetect  # type: ignore[import-not-found, import-untyped, unused-ignore]
from course import write_course

Class = dict[str, str]
Pair = frozenset[str]
Scores = dict[Pair, float]


def botmark(program: Path, students: Class) -> tuple[Scores, set[Pair], set[str]]:
    """Also the pairs that it flags, and the authors that it finds too short to judge."""
    with tempfile.TemporaryDirectory() as folder:
        write_course(Path(folder), students)
        command = [str(program), "similarity", "--json", "--course", folder]
        report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    pairs = {frozenset((it["a"], it["b"])): it for it in report["pairs"] if it["b"] in students}
    flagged = {pair for pair, it in pairs.items() if it["flagged"]}
    too_short = {author for it in report["too_short"] for author in it["ids"]}
    return {pair: it["score"] for pair, it in pairs.items()}, flagged, too_short


def as_files(folder: str, students: Class) -> dict[str, str]:
    for author, source in students.items():
        Path(folder, f"{author}.rs").write_text(source)
    return {author: f"{folder}/{author}.rs" for author in students}


def dolos(modules: Path, students: Class) -> Scores:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(__file__).with_name("dolos.mjs")
        command = [
            "node",
            str(script),
            str(modules.resolve()),
            *as_files(folder, students).values(),
        ]
        pairs = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return {frozenset((a, b)): score for a, b, score in pairs}


def copy_detect(students: Class) -> Scores:
    """At its defaults, with the higher of its two figures, as its own report has it."""
    with tempfile.TemporaryDirectory() as folder:
        prints = {
            author: copydetect.CodeFingerprint(path, 25, 1)
            for author, path in as_files(folder, students).items()
        }
    pairs = itertools.combinations(students, 2)
    return {
        frozenset((a, b)): float(max(copydetect.compare_files(prints[a], prints[b])[1]))
        for a, b in pairs
    }
