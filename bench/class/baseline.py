"""What an instructor would script: cargo for each submission, then the games with no sandbox.

Brokers are compiled but not run, and models and quality are not marked: all in its favour.
"""

import json
import shutil
from pathlib import Path
from typing import Any

from course import FILES, ROOT, SEED, solo_mazes
from measure import Cost, run

MAKES = {"greedy": ("Bot", "GreedyBot"), "quick": ("Bot", "QuickBot"), "dealer": ("Dealer", "DealerBot")}


def build(course: Path, scratch: Path, exercises: list[str]) -> Cost:
    """One workspace and one target folder, into which each submission is copied in turn."""
    crates = [name for name in exercises if FILES[name].endswith(".rs")]
    (scratch / "libraries").mkdir(parents=True)
    (scratch / "Cargo.toml").write_text(f'[workspace]\nresolver = "3"\nmembers = {json.dumps(crates)}\n')
    for name in crates:
        (scratch / name).mkdir()
        (scratch / name / "Cargo.toml").write_text(
            f'[package]\nname = "{name}"\nedition = "2024"\n'
            f'[lib]\npath = "../{FILES[name]}"\ncrate-type = ["cdylib"]\n'
            f'[dependencies]\nbotmark-sdk = {{ path = "{ROOT / "sdk"}" }}\n[lints.rust]\nwarnings = "allow"\n'
        )
    total = Cost()
    for work in sorted((course / "submissions").iterdir()):
        shutil.rmtree(scratch / "code", ignore_errors=True)
        shutil.copytree(work / "code", scratch / "code", copy_function=shutil.copyfile)
        for name in crates:
            kind, bot = MAKES.get(name, ("", ""))
            made = f"Box<dyn botmark_sdk::{kind}> {{ Box::new({bot}::default()) }}" if bot else "u8 { 0 }"
            with (scratch / FILES[name]).open("a") as source:
                source.write(f"\n#[unsafe(no_mangle)] pub fn make() -> {made}\n")
        total += run(["cargo", "build", "--quiet", "--offline", "--release", "--target-dir", "target"], scratch)[0]
        for name in crates:
            shutil.copyfile(scratch / f"target/release/lib{name}.so", library(scratch, work.name, name))
    return total


def library(scratch: Path, student: str, exercise: str) -> str:
    return str(scratch / "libraries" / f"{student}-{exercise}.so")


def play(games: Path, course: Path, scratch: Path, results: dict[str, Any]) -> tuple[Cost, str]:
    """Also says how many bots did exactly what they did in the sandbox."""
    attempts = [(student["id"], attempt) for student in results["students"] for attempt in student["exercises"]]
    loners = [pair for pair in attempts if pair[1]["name"] in ("greedy", "quick")]
    dealers = sorted((pair for pair in attempts if pair[1]["name"] == "dealer"), key=lambda pair: pair[1]["code_hash"])
    plan = {
        "seed": SEED,
        "mazes": [str(maze) for maze in solo_mazes(course)],
        "markets": [str(maze) for maze in sorted((course / "graphs/dealer").glob("*.toml"))],
        "loners": [(attempt["name"], library(scratch, student, attempt["name"])) for student, attempt in loners],
        "dealers": [library(scratch, student, "dealer") for student, _ in dealers],
    }
    cost, output = run([str(games)], scratch, json.dumps(plan))
    native = json.loads(output.splitlines()[-1])
    details = [attempt["performance"]["detail"] for _, attempt in loners + dealers]
    sandboxed = [
        sum(detail.get("totals") or (walk["moves"] for maze in detail["graphs"] for walk in maze["generations"]))
        for detail in details
    ]
    same = sum(ours == theirs for ours, theirs in zip(sandboxed, native["moves"] + native["totals"], strict=True))
    return cost, f"{same} of {len(details)} bots played exactly the same games"
