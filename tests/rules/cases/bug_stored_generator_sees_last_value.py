# python: 3.12
def by_initial(words, initials):
    groups = {}
    for initial in initials:
        groups[initial] = (w for w in words if w.startswith(initial))  # want: warning late-binding
    return {key: list(found) for key, found in groups.items()}


assert by_initial(["ant", "bee"], "ab") == {"a": ["bee"], "b": ["bee"]}
