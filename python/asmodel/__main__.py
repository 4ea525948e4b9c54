"""The `asmodel` command, also as `python -m asmodel`."""

import sys

from ._native import command


def main() -> int:
    return command(["asmodel", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
