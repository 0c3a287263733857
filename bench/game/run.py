#!/usr/bin/env python3
"""Measures the Connect Four template: wasm against native, a class's cost, and a mark's noise."""

import argparse
import json
import shutil
import statistics
import tempfile
from pathlib import Path

from course import Course

DEEP = "game/private/house/deep.rs"
LADDER = 'ladder = ["random", "careful", "shallow", "deep"]'
CASES = 500
# Four rungs of 100 games, and half of 400 in the tournament, whose games have two players.
GAMES_A_STUDENT = 600


def searcher(course: Course, folder: str, depth: int) -> str:
    """Writes the house's search at that depth as a bot, and gives its file."""
    course.write(f"{folder}/bot.rs", course.edited(DEEP, "board, 4,", f"board, {depth},"))
    shutil.copy(course.root / "game/private/house/search.rs", course.root / folder)
    return f"{folder}/bot.rs"


def speed(course: Course) -> None:
    """The same games both ways. Their luck comes from the case and the board, not from the seed."""
    opening = "let mut board = Board::default();"
    dice = "let dice = &mut Dice::new(setup.case().parse().unwrap());"
    course.edit("game/private/lib.rs", opening, opening + dice)
    course.edit(DEEP, "me.dice()", "&mut Dice::new(board.discs(0))")
    for case in range(CASES):
        course.write(f"game/cases/{case:03}.txt", str(case))
    settings = (course.root / "assignment.toml").read_text()
    print("depth   games  wasm games/s  native games/s  ratio of CPU")
    for depth, games in [(1, 40_000), (2, 20_000), (4, 3000), (6, 400)]:
        bot = searcher(course, "work", depth)
        shutil.copy(course.root / bot, course.root / "game/private/house/twin.rs")
        keys = (
            f'ladder = ["twin"]\ntournament = false\ngames = {games}\nfuel_per_move = 500_000_000'
        )
        course.write("assignment.toml", settings.replace(LADDER, keys))
        program = course.native("duel", {"student": bot, "house": bot})
        # The first run compiles. Under each later seed the games are only played again.
        course.run("test", "work", "--json")
        sandboxed, native = [], []
        for seed in "234":
            sandboxed.append(course.run("test", "work", "--json", "--seed", seed))
            native.append(course.command([program, str(games), str(CASES)]))
        scores = json.loads(sandboxed[0].output)["exercises"][0]["scores"]["twin"]
        assert scores == json.loads(native[0].output), "the games differ"
        wasm, bare = (statistics.median(it.cpu for it in runs) for runs in (sandboxed, native))
        print(f"{depth:5}{games:8}{games / wasm:14.0f}{games / bare:16.0f}{wasm / bare:14.2f}")


def cost(course: Course, students: int) -> None:
    """Distinct bots, each of which deepens its search until its fuel is nearly gone."""
    bots = []
    for number in range(students):
        if number % 2:
            old, new, path = "RESERVE: u64 = 40_000", "RESERVE: u64 = {}", "solution/bot.rs"
        else:
            old, new, path = "< 50_000", "< {}", "submissions/u1000005/bot.rs"
        bots.append(course.edited(path, old, new.format(50_000 + 100 * number)))
    shutil.rmtree(course.root / "submissions")
    for number, bot in enumerate(bots):
        course.write(f"submissions/u{number:07}/bot.rs", bot)
    cold, again = course.run("grade"), course.run("grade")
    results = json.loads((course.root / "reports/results.json").read_text())
    assert len({it["exercises"][0]["code_hash"] for it in results["students"]}) == students
    print(
        f"{students} students: {cold.cpu:.0f} s of CPU, {cold.wall:.0f} s, {cold.peak_mib:.0f} MiB, "
        f"about {GAMES_A_STUDENT * students} games; a regrade takes {again.cpu:.1f} s of CPU"
    )


def gradings(course: Course, seeds: int) -> dict[str, list[tuple[float, float]]]:
    """By student, the mark and the tournament's expected score under each seed."""
    marks: dict[str, list[tuple[float, float]]] = {}
    for seed in range(1, seeds + 1):
        course.run("grade")
        course.edit("assignment.toml", f"seed = {seed}\n", f"seed = {seed + 1}\n")
        for student in json.loads((course.root / "reports/results.json").read_text())["students"]:
            expected = student["exercises"][0]["performance"]["measures"][0]["value"]
            marks.setdefault(student["id"], []).append(
                (student["exercises"][0]["marks"]["mark"], expected)
            )
    return marks


def noise(course: Course, seeds: int) -> None:
    """The samples, and the solution as the last."""
    shutil.copytree(course.root / "solution", course.root / "submissions/u1000009")
    print("student     mark    s.d. expected score    s.d.")
    for name, rows in gradings(course, seeds).items():
        total, part = (
            f"{statistics.mean(it):8.2f}{statistics.stdev(it):8.2f}" for it in zip(*rows)
        )
        print(f"{name}{total}       {part}")


def depths(course: Course) -> None:
    """One search at each depth, which sees only wins and losses, so that depth alone differs."""
    shutil.rmtree(course.root / "submissions")
    for depth in range(1, 7):
        bot = searcher(course, f"submissions/u000000{depth}", depth)
        course.edit(bot, "search::threats", "|_| 0")
    course.edit("assignment.toml", LADDER, f"{LADDER}\nfuel_per_move = 100_000_000")
    print("expected score (and mark) at depths 1 to 6, under each of five seeds")
    for marks in zip(*gradings(course, 5).values()):
        print("".join(f"{expected:7.1f} ({mark:.1f})" for mark, expected in marks))


def main() -> None:
    parts = ["speed", "cost", "noise", "depths"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--botmark", type=Path, default=Path("target/release/botmark"))
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--students", nargs="+", type=int, default=[20, 200])
    parser.add_argument("--seeds", type=int, default=20)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as top:
        if "speed" in given.parts:
            speed(Course(given.botmark, Path(top), "speed"))
        for students in given.students if "cost" in given.parts else []:
            cost(Course(given.botmark, Path(top), f"class-{students}"), students)
        if "noise" in given.parts:
            noise(Course(given.botmark, Path(top), "noise"), given.seeds)
        if "depths" in given.parts:
            depths(Course(given.botmark, Path(top), "depths"))


if __name__ == "__main__":
    main()
