"""The findings that a program expects, as `# want: <severity> <rule>` on their lines."""

import re


def wanted(source):
    return [
        (number, *line.partition("# want: ")[2].split())
        for number, line in enumerate(source.splitlines(), 1)
        if "# want: " in line
    ]


def files_in(program):
    """By name. A line such as `# pkg/a.py` starts that file, and the first needs none."""
    parts = ["main.py", *re.split(r"^# ([\w./-]+\.\w+|SCons\w+)\n", program, flags=re.M)]
    return dict(zip(parts[::2], parts[1::2], strict=True))


def programs_in(folder):
    """Those of its text files, where a line such as `## title` starts each. By file and title."""
    return {
        f"{path.stem}: {name}": source
        for path in sorted(folder.glob("*.txt"))
        for name, source in re.findall(r"(?ms)^## ([^\n]*)\n(.*?)(?=^## |\Z)", path.read_text())
    }
