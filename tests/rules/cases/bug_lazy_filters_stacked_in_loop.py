# python: 3.12
def without(lines, banned_words):
    for banned in banned_words:
        lines = filter(lambda line: banned not in line, lines)  # want: warning late-binding
    return list(lines)


assert without(["spam", "eggs", "toast"], ["spam", "eggs"]) == ["spam", "toast"]
