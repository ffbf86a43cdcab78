"""Projects of several files. The editor opens `counter.py`, and the others stay closed."""

FAULTS = {
    "pyproject.toml": "",
    "conf.py": 'level = 1\nif __name__ == "__main__":\n    late = 1\n',
    "random.py": "",
    "first.py": "from second import y\nx = 1\n",
    "second.py": "y = 1\nfrom first import x\n",
    "closed.py": "import conf\n\nprint('é𝄞', conf.absent)\n",
    "counter.py": """\
import importlib
import random
from conf import levle
from conf import late

print(importlib.util)
print(random.choice)
""",
}
# The line and the source of each finding in `counter.py`. ty takes `late` to be bound.
OPEN_ALONE = [(3, "scope-ls"), (4, "scope-ls"), (6, "scope-ls"), (7, "scope-ls")]
OPEN_WITH_TY = [(3, "ty"), (4, "scope-ls"), (6, "ty"), (7, "ty")]
MISSPELT_IMPORT = (3, 18)

NEEDS_SETTINGS = {
    "pyproject.toml": "",
    "lib/tools.py": "",
    "counter.py": "from tools import absent\nprint(app)\n",
}
SETTINGS = {"per-file-builtins": {"counter.py": ["app"]}, "source-roots": ["lib"]}

SHARED_NAME = {
    "conf.py": "level = 1\n",
    "counter.py": "own = 0\nfrom conf import level\n\nprint(level, own)\n",
}
# For the mock server.
DECLINED_NAME, ACCEPTED_NAME = (1, 1), (4, 7)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
