"""The findings that a program expects, as `# want: <severity> <rule>` on their lines."""


def wanted(source):
    return [
        (number, *line.partition("# want: ")[2].split())
        for number, line in enumerate(source.splitlines(), 1)
        if "# want: " in line
    ]
