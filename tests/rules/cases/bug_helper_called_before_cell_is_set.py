# python: 3.12
def copy_pages(pages):
    def progress():
        return f"at page {page}"  # want: warning possibly-unbound

    notes = [progress()]
    for page in pages:
        notes.append(progress())
    return notes


copy_pages([1, 2])
