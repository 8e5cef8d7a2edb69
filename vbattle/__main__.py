"""The entry point of `python -m vbattle`."""

from vbattle.cli import main

if __name__ == "__main__":
    main()
