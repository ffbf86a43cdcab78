# python: 3.12
def children():
    raise NotImplementedError
    return handle  # want: info undefined-name
def old():
    return None
    print(gone)  # want: info undefined-name
old()
try: children()
except NotImplementedError: pass
