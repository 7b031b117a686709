"""The bundle's program."""

import multiprocessing
import sys

from insonate_app.cli import main

if __name__ == "__main__":
    multiprocessing.freeze_support()  # an audit's workers are this program too
    sys.exit(main())
