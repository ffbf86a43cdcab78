# python: 3.12
import json


def field_count(raw):
    try:
        record = json.loads(raw)
        size = len(record)
    except ValueError:
        return f"unreadable: {record}"  # want: warning possibly-unbound
    return size


assert field_count('{"k": 1}') == 1
field_count("{oops")
