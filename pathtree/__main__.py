"""`python -m pathtree` is the `pathtree` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
