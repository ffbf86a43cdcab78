# python: 3.12
def body(lines):
    for line in lines:
        if line == "---":
            inside = True
            continue
        if inside:  # want: warning possibly-unbound
            yield line


list(body(["title", "---", "text"]))
