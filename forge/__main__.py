"""`python -m forge` is the same command as `forge`."""

from forge.cli import main

if __name__ == "__main__":
    main(prog_name="forge")
