# python: 3.12
import string
name="x"
s = string.Template("$name").substitute(locals())
def other():
    total = 1
    return totl  # want: error undefined-name
other()
