"""Run programs through a real CPython and through our engine.

For a long hunt:

    python -m tests.semantics.compiler.differential VERSION library|generated|tangled COUNT [SEED]
"""

import functools
import json
import os
import random
import subprocess
import sys
import tokenize
from pathlib import Path

from scope_ls.semantics.versions import VERSIONS
from tests.semantics.compiler.tangles import tangle
from tests.support import tools
from tests.support.programs import generate

HERE = Path(__file__).parent


def compare(programs, target, running=None):
    """The counts and differences for (label, text) pairs. We run on `running`, else the target."""
    ours = tools.python(running or max(target, "3.11"))
    lines = "".join(json.dumps(program) + "\n" for program in programs)
    facts = output([tools.python(target), HERE / "oracle.py"], lines)
    return json.loads(output([ours, HERE / "compare.py"], facts))


def output(command, lines=""):
    environment = {**os.environ, "PYTHONPATH": str(tools.ROOT)}
    pipes = {"input": lines, "stdout": subprocess.PIPE, "text": True}
    return subprocess.run(command, env=environment, check=True, **pipes).stdout


def library(version, count, seed):
    """A sample of the files in that version's standard library."""
    where = "import sysconfig; print(sysconfig.get_path('stdlib'))"
    root = Path(output([tools.python(version), "-c", where]).strip())
    paths = sorted(path for path in root.rglob("*.py") if "site-packages" not in path.parts)
    for path in random.Random(seed).sample(paths, min(count, len(paths))):
        try:
            with tokenize.open(path) as file:
                yield str(path), file.read()
        except (SyntaxError, UnicodeError):
            continue  # CPython's own tests of bad encodings


def generated(version, count, seed):
    return _written_by(functools.partial(generate, valid=True), version, count, seed)


def tangled(version, count, seed):
    return _written_by(tangle, version, count, seed)


def _written_by(writer, version, count, seed):
    texts = (writer(number, VERSIONS[version]) for number in range(seed, seed + count))
    return ((text, text) for text in texts)


SOURCES = {"library": library, "generated": generated, "tangled": tangled}

if __name__ == "__main__":
    version, source, count, seed = (*sys.argv[1:], 0)[:4]
    programs = SOURCES[source](version, int(count), int(seed))
    result = compare(programs, version)
    for label in sorted(result["differences"], key=len)[:3]:
        print(label, *result["differences"][label][:3], "", sep="\n")
    print(version, result["counts"], len(result["differences"]), "differ")
