#!/usr/bin/env python3
"""Times `botmark intake` on a large class of zips, and gives its peak memory. Needs Linux.

Each zip holds the demo course's reference solutions and a PDF of random bytes. The class is read
with small PDFs and with large ones, loose and as one bulk download.
"""

import argparse
import os
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOLUTION = ROOT / "harness/templates/maze/solution"


def write_class(folder: Path, students: int, pdf_kib: int) -> None:
    files = {p.relative_to(SOLUTION): p.read_bytes() for p in SOLUTION.rglob("*") if p.is_file()}
    pdf = os.urandom(pdf_kib * 1024)
    folder.mkdir()
    for number in range(students):
        student = f"u{number:07}"
        with zipfile.ZipFile(folder / f"{student}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for path, data in files.items():
                archive.writestr(f"{student}/{path}", data)
            archive.writestr(f"{student}/documentation/report.pdf", pdf, zipfile.ZIP_STORED)


def measure(botmark: Path, submissions: Path, students: int) -> str:
    command = [botmark, "--course", ROOT, "intake", "--submissions", submissions]
    start = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    assert process.stdout is not None
    table = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.monotonic() - start
    if status != 0 or f"\n{students} accepted" not in table:
        raise SystemExit(f"not every zip was accepted:\n{table[-1000:]}")
    cpu = usage.ru_utime + usage.ru_stime
    return f"{wall:.1f} s, {cpu:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MiB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--botmark", type=Path, default=ROOT / "target/release/botmark")
    parser.add_argument("--students", type=int, default=2000)
    args = parser.parse_args()
    for pdf_kib in (1, 256):
        with tempfile.TemporaryDirectory() as scratch:
            loose, bulk = Path(scratch, "loose"), Path(scratch, "bulk.zip")
            write_class(loose, args.students, pdf_kib)
            with zipfile.ZipFile(bulk, "w") as archive:
                for path in loose.iterdir():
                    archive.write(path, path.name)
            size = bulk.stat().st_size / 2**20
            for path in (loose, bulk):
                print(f"{size:4.0f} MiB, {path.stem:5}: {measure(args.botmark, path, args.students)}")


if __name__ == "__main__":
    main()
