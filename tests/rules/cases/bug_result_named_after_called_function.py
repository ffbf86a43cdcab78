# python: 3.12
def checksum(payload):
    return sum(payload) % 256


def frame(payload):
    checksum = checksum(payload)  # want: error unbound-name
    return payload + bytes([checksum])


frame(b"abc")
