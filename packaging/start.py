"""The bundle's program."""

import logging
import multiprocessing
import sys

from insonate_app.cli import main

if __name__ == "__main__":
    logging.getLogger("torch.utils.flop_counter").disabled = True  # it misses triton, which only compiling needs
    multiprocessing.freeze_support()  # an audit's workers are this program too
    sys.exit(main())
