# python: 3.12
def on_resize(width, height):
    del height
    margin = width // 10
    return (width - margin) * height  # want: error unbound-name


on_resize(80, 24)
