# python: 3.12
def caption(text, decorate, style):
    if decorate:
        if style == "round":
            edges = "()"
        if style == "square":
            edges = "[]"
    text = text.strip()
    if decorate:
        return edges[0] + text + edges[1]  # want: warning possibly-unbound
    return text


assert caption(" hi ", False, "curly") == "hi"
assert caption("hi", True, "round") == "(hi)"
caption("hi", True, "curly")
