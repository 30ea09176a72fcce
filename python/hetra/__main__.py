"""`python -m hetra`."""

import sys

from hetra._cli import main

if __name__ == "__main__":
    sys.exit(main())
