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
