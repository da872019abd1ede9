"""Runs the command line as `python -m footfall.adapters.cli`."""

from . import main

if __name__ == "__main__":
    main(prog_name="footfall")
