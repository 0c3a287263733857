"""What an instructor would script: cargo for each submission, then the games with no sandbox.

It marks no models or quality, and writes no pages: all in its favour.
"""

import json
import shutil
from pathlib import Path
from typing import Any

from course import FILES, ROOT, SEED, solo_mazes
from measure import Cost, run

# The type and body of the function that each library exports.
MAKES = {
    "greedy": "Box<dyn botmark_sdk::Bot> { Box::new(GreedyBot::default()) }",
    "quick": "Box<dyn botmark_sdk::Bot> { Box::new(QuickBot::default()) }",
    "dealer": "Box<dyn botmark_sdk::Dealer> { Box::new(DealerBot::default()) }",
    "broker": "Box<dyn FnMut(u8, botmark_sdk::executor::Order) -> botmark_sdk::executor::Step> {"
    " let mut executor = botmark_sdk::executor::Executor::new::<Node>();"
    " Box::new(move |task, order| executor.step(task, order)) }",
}


def build(course: Path, scratch: Path, exercises: list[str]) -> Cost:
    """One workspace and one target folder, into which each submission is copied in turn."""
    crates = [name for name in exercises if name in MAKES]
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
            with (scratch / FILES[name]).open("a") as source:
                source.write(f"\n#[unsafe(no_mangle)] pub fn make() -> {MAKES[name]}\n")
        total += run(["cargo", "build", "--quiet", "--offline", "--release", "--target-dir", "target"], scratch)[0]
        for name in crates:
            shutil.copyfile(scratch / f"target/release/lib{name}.so", library(scratch, work.name, name))
    return total


def library(scratch: Path, student: str, exercise: str) -> str:
    return str(scratch / "libraries" / f"{student}-{exercise}.so")


def play(games: Path, course: Path, scratch: Path, results: dict[str, Any]) -> tuple[Cost, str]:
    """Also says how many programs did exactly what they did in the sandbox."""
    attempts = [(student["id"], attempt) for student in results["students"] for attempt in student["exercises"]]
    loners = [pair for pair in attempts if pair[1]["name"] in ("greedy", "quick")]
    brokers = [pair for pair in attempts if pair[1]["name"] == "broker"]
    dealers = sorted((pair for pair in attempts if pair[1]["name"] == "dealer"), key=lambda pair: pair[1]["code_hash"])
    plan = {
        "seed": SEED,
        "mazes": [str(maze) for maze in solo_mazes(course)],
        "markets": [str(maze) for maze in sorted((course / "graphs/dealer").glob("*.toml"))],
        "loners": [(attempt["name"], library(scratch, student, attempt["name"])) for student, attempt in loners],
        "brokers": [library(scratch, student, "broker") for student, _ in brokers],
        "dealers": [library(scratch, student, "dealer") for student, _ in dealers],
    }
    cost, output = run([str(games)], scratch, json.dumps(plan))
    native = json.loads(output.splitlines()[-1])
    sandboxed = [figure(attempt["performance"]["detail"]) for _, attempt in loners + brokers + dealers]
    same = sum(ours == theirs for ours, theirs in zip(sandboxed, native, strict=True))
    return cost, f"{same} of {len(native)} programs had the same moves, schedules or totals"


def figure(detail: dict[str, Any]) -> int:
    if "totals" in detail:
        return sum(detail["totals"])
    if "scenarios" in detail:
        return sum(scenario["schedules"] for scenario in detail["scenarios"])
    return sum(walk["moves"] for maze in detail["graphs"] for walk in maze["generations"])
