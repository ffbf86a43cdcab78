# python: 3.12
import argparse


def describe():
    return f"level {options.level}"  # want: error undefined-name


def main(argv):
    parser = argparse.ArgumentParser()
    parser.add_argument("--level", default=1)
    options = parser.parse_args(argv)
    print(options, describe())


main([])
