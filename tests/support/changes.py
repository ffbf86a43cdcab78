"""Random changes to a project's files, of the kinds that bear on other files."""

from tests.project.index.random_packages import random_project

_EXTRAS = (
    "import builtins\nbuiltins.given = 1\n",
    "def use():\n    return given\n",
    "def stop():\n    raise SystemExit\n",
    "def stop():\n    pass\n",
    "from c import stop\ndef pick(x):\n if x:\n  y = 1\n else:\n  stop()\n return y\n",
    "import c\nc.extra = 1\n",
    "import c\ndef peek():\n    return c.extra\n",
    "def bump():\n    global shared\n    shared = 2\n",
    "def wide():\n    return W\nif __name__ == '__main__':\n    W = 1\n",
    "import c\ndef call():\n    c.wide()\n",
    "\n\n",
    "x = (\n",
)


def random_change(random, files):
    """The new text of each file that changes, or None for one that goes."""
    fresh = random_project(random)[1]
    name, roll = random.choice([*files, *["c.py"] * 2]), random.random()
    text = files.get(name, "")
    if roll < 0.4:
        extra = random.choice(_EXTRAS)
        return {name: random.choice([text + extra, extra + text])}
    if roll < 0.55:
        lines = text.splitlines(keepends=True)
        plain = [line for line in lines if line[0] != " " and line[-2:-1] not in ":("]
        return {name: text.replace(random.choice(plain), "", 1) if plain else text}
    other = random.choice(list(fresh))
    if roll < 0.8 or len(files) < 4:
        return {other: fresh[other]}
    return {name: None} if roll < 0.9 else {name: None, other: text}


def apply_change(top, files, change):
    for name, text in change.items():
        path = top / name
        if text is None:
            files.pop(name, None)
            path.unlink(missing_ok=True)
        else:
            files[name] = text
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
