"""Installs the peers, the corpora and scope-ls, and measures them in one run (Linux and macOS)."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import checking, editing, growth
from benchmarks.bench import Bench
from benchmarks.installing import DEFAULT_FOLDER, describe, install
from benchmarks.tables import markdown

SECTIONS = {
    "keystroke": editing.keystrokes,
    "edits": editing.other_edits,
    "requests": editing.requests,
    "indexing": editing.indexing,
    "start": editing.start,
    "server-memory": editing.memory,
    "django": checking.django,
    "untuned": checking.untuned,
    "across-files": checking.across_files,
    "one-file": checking.one_file,
    "other-uses": checking.other_uses,
    "growth": growth.growth,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--python", help="a Python 3.15 (default: from PATH, else by micromamba)")
    parser.add_argument("--runs", type=int, default=5, help="rounds of each measurement")
    parser.add_argument("--peers", nargs="*", help="only these, such as: ruff ty")
    parser.add_argument("--project", default="twisted", help="the untuned project, as pip names it")
    parser.add_argument(
        "--folder",
        type=Path,
        default=DEFAULT_FOLDER,
        help="where to install; remove it to get newer peers (default: %(default)s)",
    )
    arguments = parser.parse_args()

    folder = arguments.folder.absolute()
    install(folder, arguments.python)
    print(describe(folder), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(folder, Path(scratch), arguments.runs, arguments.peers, arguments.project)
        for name in arguments.only:
            print(markdown(name, list(SECTIONS[name](bench))), flush=True)


if __name__ == "__main__":
    main()
