"""One submission that uses nearly all the fuel that it may, in every exercise that runs code."""

import json
from pathlib import Path

from course import FILES, ROOT, make
from measure import run

SOLO = ("greedy", "quick")
ARITHMETIC = """
    let mut n = 1u64;
    for _ in 0..LAPS { for _ in 0..64 { n = std::hint::black_box(n).wrapping_mul(31) ^ 7; } }
"""
# Each load waits for the one before, in an order that no prefetcher follows.
CACHE_MISSES = """
    const MASK: usize = (1 << BITS) - 1;
    let next: Vec<u32> = (0..=MASK).map(|at| (at.wrapping_mul(1_664_525).wrapping_add(1_013_904_223) & MASK) as u32).collect();
    let mut at = 0;
    for _ in 0..LAPS { for _ in 0..64 { at = next[at & MASK] as usize; } std::hint::black_box(at); }
"""
ENDLESS = 2**31 - 1


def make_course(folder: Path, loop: str, botmark: str) -> None:
    make(folder, 0, [], None)
    laps = most_laps(folder, loop, botmark)
    exercises = (*SOLO, "dealer", "broker")
    for exercise in exercises:
        # Only Greedy and Quick cut short the runs that follow one which ran out.
        write_work(folder, exercise, loop, laps if exercise in SOLO else ENDLESS)
    tables = "".join(f'[[exercise]]\nname = "{name}"\n' for name in exercises)
    (folder / "assignment.toml").write_text(f"format = 1\nseed = 1\n{tables}")


def most_laps(folder: Path, loop: str, botmark: str) -> int:
    """How often a generation can go round the loop, to within 1%."""
    (folder / "assignment.toml").write_text('format = 1\nseed = 1\n[[exercise]]\nname = "greedy"\ngenerations = 1\n')
    test = [botmark, "test", "submissions/u0000000", "--graph", "graphs/released/simple.toml", "--json"]
    fits, too_many = 0, 2**23
    while too_many - fits > max(1, fits // 100):
        laps = (fits + too_many) // 2
        write_work(folder, "greedy", loop, laps)
        walk = json.loads(run(test, folder, codes=(0, 1))[1])["exercises"][0]["graphs"][0]["generations"][0]
        fits, too_many = (fits, laps) if walk["outcome"] == "out-of-fuel" else (laps, too_many)
    return fits


def write_work(folder: Path, exercise: str, loop: str, laps: int) -> None:
    """The starter, with the loop in its first turn. Its table is half of the exercise's memory."""
    loop = loop.replace("LAPS", str(laps)).replace("BITS", "21" if exercise in SOLO else "19")
    opening = "bot: Trader) {" if exercise == "broker" else "-> Move {"
    first_turn = "true" if exercise == "broker" else "here.moves_made() == 0"
    starter = (ROOT / "harness/templates/maze/starter" / FILES[exercise]).read_text()
    file = folder / "submissions/u0000000" / FILES[exercise]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(starter.replace(opening, f"{opening} if {first_turn} {{ {loop} }}"))
