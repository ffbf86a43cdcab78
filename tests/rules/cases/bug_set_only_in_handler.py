# python: 3.12
def validate_port(text):
    try:
        int(text)
    except ValueError:
        complaint = "digits only"
    return complaint or "fine"  # want: warning possibly-unbound


assert validate_port("http") == "digits only"
validate_port("8080")
