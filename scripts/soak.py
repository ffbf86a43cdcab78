"""The server's long tests: `python -m scripts.soak`. The test suite runs a short form of each."""

import argparse
import random
import tempfile
from pathlib import Path

from tests.support import soak
from tests.support.raw_client import RawClient
from tests.support.typist import type_and_delete

FLAT = 1.1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=100_000)
    parser.add_argument("--opens", type=int, default=1_000)
    parser.add_argument("--type", nargs="*", type=Path, default=[], metavar="FILE")
    arguments = parser.parse_args()

    text, samples = soak.real_module(), {}
    with RawClient() as client, tempfile.TemporaryDirectory() as folder:
        client.initialize()
        if arguments.edits:
            samples["edits"] = soak.keep_editing(client, text, arguments.edits)
        if arguments.opens:
            samples["opens"] = soak.keep_opening(client, text, arguments.opens, Path(folder))
        for name, held in samples.items():
            print(f"MB at each fifth of the {name}:", *(f"{size:.1f}" for size in held))
        for path in arguments.type:
            type_and_delete(client, path.read_text(encoding="utf-8"), random.Random(path.name))
            print("typed and deleted", path)
    has_grown = any(held[-1] > FLAT * held[0] for held in samples.values())
    return 1 if has_grown or client.shown else 0


if __name__ == "__main__":
    raise SystemExit(main())
