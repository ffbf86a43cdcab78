# python: 3.12
def convert(text):
    later = []
    try:
        int(text)
    except ValueError as failure:
        later.append(lambda: print("failed:", failure))  # want: warning deleted-before-call
    for action in later:
        action()


convert("12")
convert("twelve")
