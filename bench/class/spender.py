"""One submission that uses all the fuel that it may, in every exercise that runs code."""

from pathlib import Path

from course import FILES, ROOT, make

SOLO = ("greedy", "quick")
# A loop that is never cut short burns all the fuel that one just under the limits could.
ARITHMETIC = "let mut n = 1u64; loop { n = std::hint::black_box(n).wrapping_mul(31) ^ 7; }"
# Each load waits for the one before, in an order that no prefetcher follows.
CACHE_MISSES = """
    const MASK: usize = (1 << BITS) - 1;
    let next: Vec<u32> = (0..=MASK).map(|at| (at.wrapping_mul(1_664_525).wrapping_add(1_013_904_223) & MASK) as u32).collect();
    let mut at = 0;
    loop { for _ in 0..64 { at = next[at & MASK] as usize; } std::hint::black_box(at); }
"""


def make_course(folder: Path, loop: str) -> None:
    make(folder, 0, [], None)
    for exercise in (*SOLO, "dealer", "broker"):
        starter = (ROOT / "harness/templates/maze/starter" / FILES[exercise]).read_text()
        opening = "bot: Trader) {" if exercise == "broker" else "-> Move {"
        # The table is half of the exercise's memory.
        bits = 21 if exercise in SOLO else 19
        file = folder / "submissions/u0000000" / FILES[exercise]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(starter.replace(opening, opening + loop.replace("BITS", str(bits))))
        with (folder / "assignment.toml").open("a") as settings:
            settings.write(f'[[exercise]]\nname = "{exercise}"\n')
            settings.write("fuel_strikes = 50\n" if exercise in SOLO else "")
