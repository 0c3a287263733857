#!/usr/bin/env python3
"""Compares the Connect Four template with OpenSpiel's. Needs `pip install open_spiel`.

Usage: bench/game/openspiel.py [BOTMARK]
"""

import importlib
import json
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from course import Course

GAMES = 1000
DEPTH = 8


def positions(state: Any, depth: int) -> int:
    moves = state.legal_actions()
    return len(moves) if depth == 1 else sum(positions(state.child(it), depth - 1) for it in moves)


def describe(state: Any) -> str:
    """As narrate.rs prints a position."""
    board = str(state).replace("\n", "")
    if state.is_terminal():
        return f"{board} over {[(it + 1) / 2 for it in state.returns()]}"
    return f"{board} seat {state.current_player()} {state.legal_actions()}"


def main() -> None:
    game = importlib.import_module("pyspiel").load_game("connect_four")
    luck = random.Random(1)
    played, expected = [], []
    for _ in range(GAMES):
        state = game.new_initial_state()
        expected.append(describe(state))
        while not state.is_terminal():
            state.apply_action(luck.choice(state.legal_actions()))
            expected.append(describe(state))
        played.append(" ".join(map(str, state.history())))
    botmark = Path(sys.argv[1] if len(sys.argv) > 1 else "target/release/botmark")
    with tempfile.TemporaryDirectory() as top:
        course = Course(botmark, Path(top), "course")
        narrated = course.command([course.native("narrate", {})], "\n".join(played)).output
        counts = json.loads(course.command([course.native("count", {}), str(DEPTH)]).output)
    for ours, theirs in zip(narrated.splitlines(), expected, strict=True):
        assert ours == theirs, f"\nbotmark   {ours}\nOpenSpiel {theirs}"
    endings = Counter(line.split(" over ")[1] for line in expected if " over " in line)
    print(f"{len(expected)} positions of {GAMES} games agree; endings: {dict(endings)}")
    assert counts == [positions(game.new_initial_state(), it + 1) for it in range(DEPTH)], counts
    print(f"the counts by depth agree: {counts}")


if __name__ == "__main__":
    main()
