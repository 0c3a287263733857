"""Hand-ins that press on one limit each. A size of 10 is just under the limit, and 1 is a tenth."""

from collections.abc import Callable
from pathlib import Path

Files = dict[str, str]

SOLUTION = Path(__file__).resolve().parents[2] / "harness/templates/maze/solution"
BOTS = "code/bots/sequential"
GREEDY = f"{BOTS}/greedy_bot.rs"
MODEL = next(SOLUTION.glob("ltsa/*")).relative_to(SOLUTION).as_posix()
LIBRARY = "src/lib.rs"

BOT = """use botmark_sdk::prelude::*;
#[derive(Default)]
pub struct GreedyBot;
impl Bot for GreedyBot {
    fn choose(&mut self, _: &mut Visit) -> Move { Move::Leave }
}
"""


def bot(more: str) -> Files:
    return {GREEDY: BOT + more}


def unbuilt(code: str) -> str:
    """Code that botmark reads in full, and rustc only parses."""
    return f"#[cfg(any())]\nfn unbuilt() {{\n{code}\n}}\n"


def tokens(size: int) -> Files:
    return bot(unbuilt(";" * 24_000 * size))


def macros(size: int) -> Files:
    return bot(unbuilt("m!{" * 11 + "a;" * 12_000 * size + "}" * 11))


def comments(size: int) -> Files:
    return bot("/// aAbBcCdD aAbBcCdD aAbBcCdD\n" * 4_000 * size + "pub struct Noted;")


def blank_lines(size: int) -> Files:
    return bot("\n" * 830_000 * size)


def colours(size: int) -> Files:
    """The slowest lines found for the highlighter, in a macro so that they compile."""
    return bot(unbuilt("m!{\n" + (("a" * 80 + " ") * 6 + "\n") * 53 * size + "}"))


def modules(size: int) -> Files:
    names = [f"m{number}" for number in range(49 * size)]
    files = {f"{BOTS}/{name}.rs": "mod inner {}" for name in names}
    others = {f"{BOTS}/other{number}.rs": "" for number in range(940 * size)}
    return bot("".join(f"mod {name};\n" for name in names)) | files | others


def documents(size: int) -> Files:
    return bot("") | {f"documentation/{n}.txt": '"' * 32_000 for n in range(990 * size)}


def ignored_files(size: int) -> Files:
    return bot("") | {f".venv/{'a' * 9}{n}.rs": "" for n in range(18_900 * size)}


def model_text(size: int) -> Files:
    spare = "".join(f"//a\nP{number}=(a->STOP).\n" for number in range(4_500 * size))
    return {MODEL: (SOLUTION / MODEL).read_text() + spare}


def library(body: str) -> Files:
    """A generic function is compiled with the tests, unoptimised, so rustc lets a huge one by."""
    step = "#[inline(never)] pub fn step(a: u32, b: u32) -> u32 { a ^ b }\n"
    return {LIBRARY: f"{step}pub fn go<T>(_: T) -> u32 {{ let mut x = 0;\n{body}x }}"}


def branches(size: int) -> Files:
    """The limit is on a product, so each side grows by the root of the size."""
    count = int(770 * size**0.5)
    variables = "".join(f"let v{n} = step(x, {n});\n" for n in range(count))
    return library(variables + "".join(f"if x == v{n} {{ x = 1; }}\n" for n in range(count)))


def function(size: int) -> Files:
    return library("".join(f"x = step(x, {n});\n" for n in range(850 * size)))


def everything(size: int) -> Files:
    """Every exercise's source at the limit, beside the most files and documents."""
    paths = (path for path in SOLUTION.rglob("*") if path.is_file())
    files = {path.relative_to(SOLUTION).as_posix(): path.read_text() for path in paths}
    more = unbuilt(";" * 22_000 * size) + "\n" * 780_000 * size
    roots = {path: text + more for path, text in files.items() if path.endswith(ROOTS)}
    bulk = documents(size) | ignored_files(size)
    return bulk | files | roots | model_text(size) | branches(size)


ROOTS = ("_bot.rs", "node.rs")
SHAPES: list[Callable[[int], Files]] = [
    tokens,
    macros,
    comments,
    blank_lines,
    colours,
    modules,
    documents,
    ignored_files,
    model_text,
    branches,
    function,
]
