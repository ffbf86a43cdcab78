# python: 3.12
def report(rows, detailed):
    if detailed:
        heading = "all rows"
    detailed = detailed or len(rows) < 3
    if detailed:
        return heading, rows  # want: warning possibly-unbound
    return "summary", len(rows)


report([1], True)
report([1, 2, 3], False)
report([1], False)
