"""A course in which each student hands in one library."""

from pathlib import Path

SETTINGS = """format = 2
seed = 1
[[exercise]]
name = "task"
kind = "tests"
edition = "2018"
allow_unsafe = true
"""


def write_course(folder: Path, students: dict[str, str]) -> None:
    files = {"assignment.toml": SETTINGS, "tests/none.rs": "#[test]\nfn nothing() {}\n"}
    files |= {f"submissions/{author}/src/lib.rs": source for author, source in students.items()}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
