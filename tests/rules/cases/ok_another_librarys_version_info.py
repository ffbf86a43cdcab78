# python: 3.12
import sqlite3, types
psutil = types.SimpleNamespace(version_info=(7, 0, 0))
def f():
    if psutil.version_info >= (5, 0):
        mode = "new"
    return mode  # want: info possibly-unbound
print(f())
