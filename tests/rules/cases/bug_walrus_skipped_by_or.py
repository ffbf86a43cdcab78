# python: 3.12
def describe(path, force):
    if force or (depth := path.count("/")) > 2:
        return f"{path} is {depth} deep"  # want: warning possibly-unbound
    return path


assert describe("a/b", False) == "a/b"
assert describe("a/b/c/d", False) == "a/b/c/d is 3 deep"
describe("a/b", True)
