"""The Connect Four template in a scratch folder, run by botmark or built natively."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SDK = HERE.parents[1] / "sdk/src/lib.rs"


@dataclass
class Ran:
    """What a command printed, its seconds, and the peak memory of its largest process."""

    output: str
    cpu: float
    wall: float
    peak_mib: float


class Course:
    """A new course under `top`, which also holds its cache."""

    def __init__(self, botmark: Path, top: Path, name: str) -> None:
        self.botmark = str(botmark.resolve())
        self.root = top / name
        self.root.mkdir()
        self.env = os.environ | {"BOTMARK_CACHE": str(top / f"{name}-cache")}
        self.run("init", ".", "--template", "game", "--seed", "1")

    def run(self, *arguments: str) -> Ran:
        return self.command([self.botmark, *arguments])

    def command(self, command: list[str], stdin: str = "") -> Ran:
        with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as printed:
            given.write(stdin)
            given.seek(0)
            start = time.perf_counter()
            child = subprocess.Popen(
                command, cwd=self.root, env=self.env, stdin=given, stdout=printed
            )
            _, status, usage = os.wait4(child.pid, 0)
            wall = time.perf_counter() - start
            printed.seek(0)
            output = printed.read()
        if status:
            sys.exit(f"{' '.join(command)} failed\n{output}")
        return Ran(output, usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def edited(self, path: str, old: str, new: str) -> str:
        text = (self.root / path).read_text()
        assert old in text, f"{path} no longer has `{old}`"
        return text.replace(old, new)

    def edit(self, path: str, old: str, new: str) -> None:
        self.write(path, self.edited(path, old, new))

    def native(self, program: str, bots: dict[str, str]) -> str:
        """Builds `program`, a file beside this one, with the game and `bots`, and gives its path."""
        rustc = ["rustc", "--edition=2024", "-Copt-level=3", "-Ccodegen-units=1", "-Lnative"]
        rustc += ["-Coverflow-checks=on", "--cap-lints=allow", "--out-dir=native"]
        game = {"rules": "game/public/lib.rs", "referee": "game/private/lib.rs"}
        for name, root in ({"botmark_sdk": str(SDK)} | game | bots).items():
            self.command([*rustc, "--crate-type=rlib", "--crate-name", name, root])
            rustc += ["--extern", name]
        self.command([*rustc, str(HERE / f"{program}.rs")])
        return str(self.root / "native" / program)
