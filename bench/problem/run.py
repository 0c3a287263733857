#!/usr/bin/env python3
"""Times grading a class's C++ on 30 cases, against a script of `g++ -O2` and native runs.

Usage: bench/problem/run.py [BOTMARK] [STUDENTS]
"""

import csv
import os
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CASES = 30
HEADERS = [
    "#include <bits/stdc++.h>",
    "\n".join(f"#include <{name}>" for name in ["cstdio", "iostream", "queue", "set", "vector"]),
]
# How a program starts, reads three numbers and prints one.
STREAMS = [
    ("", 'scanf("%d %d %d", &a, &b, &c)', 'printf("%lld\\n", value)'),
    ("", "cin >> a >> b >> c", "cout << value << '\\n'"),
    ("ios::sync_with_stdio(false);", "cin >> a >> b >> c", "cout << value << '\\n'"),
]
# Its type, its least item, and how to remove that.
QUEUES = [
    ("priority_queue<Item, vector<Item>, greater<Item>>", "top()", "pop()"),
    ("set<Item>", "begin().operator*()", "erase(waiting.begin())"),
]


def program(number: int) -> str:
    """Dijkstra's algorithm in one of twelve styles. No two students' code is the same."""
    (start, read, write), (queue, least, remove) = STREAMS[number % 3], QUEUES[number // 6 % 2]
    return f"""// Shortest paths from one node.
{HEADERS[number // 3 % 2]}
using namespace std;
using Item = pair<long long, int>;
const long long FAR = {10**15 + number};

int main() {{
    {start}
    int a, b, c;
    {read};
    vector<vector<Item>> roads(a);
    vector<long long> best(a, FAR);
    {queue} waiting;
    waiting.emplace(best[c] = 0, c);
    for (int left = b; left > 0; left--) {{
        {read};
        roads[a].emplace_back(c, b);
    }}
    while (!waiting.empty()) {{
        auto [cost, here] = waiting.{least};
        waiting.{remove};
        if (cost > best[here]) continue;
        for (auto [length, next] : roads[here]) {{
            if (cost + length < best[next]) waiting.emplace(best[next] = cost + length, next);
        }}
    }}
    for (long long value : best) {{
        value = value == FAR ? -1 : value;
        {write};
    }}
}}
"""


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def compiled(source: Path, binary: Path) -> Path:
    subprocess.run(["g++", "-O2", "-w", source, "-o", binary], check=True)
    return binary


def output(binary: Path, case: Path) -> bytes:
    with case.open("rb") as stdin:
        return subprocess.run([binary], stdin=stdin, capture_output=True, check=True).stdout


def make_course(course: Path, students: int) -> list[Path]:
    """Gives the cases, whose sizes rise evenly on a log scale from 10 edges to 100,000."""
    exercise = '[[exercise]]\nname = "paths"\nkind = "problem"\n'
    write(course / "assignment.toml", f"format = 2\nseed = 1\n{exercise}")
    solution = write(course / "problems/paths/submissions/accepted/paths.cpp", program(students))
    reference, luck, cases = compiled(solution, course.parent / "reference"), random.Random(1), []
    for number in range(CASES):
        edges = round(10 * 10_000 ** (number / (CASES - 1)))
        nodes = edges // 4
        rows = [[luck.randrange(most) for most in (nodes, nodes, 10**6)] for _ in range(edges)]
        text = "".join(f"{a} {b} {c}\n" for a, b, c in [[nodes, edges, 0], *rows])
        folder = "secret" if number else "sample"
        cases.append(write(course / f"problems/paths/data/{folder}/{number:02}.in", text))
        cases[-1].with_suffix(".ans").write_bytes(output(reference, cases[-1]))
    for number in range(students):
        write(course / f"submissions/u{number:07}/paths.cpp", program(number))
    return cases


def script(course: Path, cases: list[Path]) -> None:
    def judge(folder: Path) -> None:
        binary = compiled(folder / "paths.cpp", course.parent / folder.name)
        for case in cases:
            assert output(binary, case) == case.with_suffix(".ans").read_bytes()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(judge, (course / "submissions").iterdir()))


def grade(botmark: Path, course: Path) -> None:
    env = os.environ | {"BOTMARK_CACHE": str(course.parent / "cache")}
    subprocess.run([botmark, "grade"], cwd=course, env=env, check=True, capture_output=True)
    with (course / "reports/marks.csv").open() as marks:
        assert all(row["paths_functionality"] == "100.00" for row in csv.DictReader(marks))


def cpu_seconds(work: Callable[[], None]) -> float:
    """Of the programs that `work` runs."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    botmark = Path(sys.argv[1] if len(sys.argv) > 1 else "target/release/botmark").resolve()
    students = int(sys.argv[2]) if len(sys.argv) > 2 else 200
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch) / "course"
        cases = make_course(course, students)
        ours = cpu_seconds(lambda: grade(botmark, course))
        print(f"botmark, empty cache: {ours:.1f} s of CPU for {students} students", flush=True)
        theirs = cpu_seconds(lambda: script(course, cases))
        print(f"g++ and native runs:  {theirs:.1f} s; botmark takes {ours / theirs:.2f} times that")


if __name__ == "__main__":
    main()
