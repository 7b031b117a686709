import sys

from insonate_app.cli import main

sys.exit(main())
