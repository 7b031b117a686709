"""The `insonate` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from insonate_app.commands import assess, audit, evaluate, live, models, report, simulate, teach, train
from insonate_app.faults import logged
from insonate_core.errors import InsonateError

_COMMANDS = {
    m.__name__.rpartition(".")[2]: m for m in (assess, report, audit, teach, live, train, evaluate, simulate, models)
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if arguments and (command := _COMMANDS.get(arguments[0])):
            parser = argparse.ArgumentParser(f"insonate {arguments[0]}", description=command.__doc__)
            command.add_arguments(parser)
            return int(command.run(parser.parse_args(arguments[1:])))
        paths = _window_parser().parse_args(arguments).paths
        from insonate_app.window.launch import launch

        return launch(lambda window: window.session.open(paths))
    except InsonateError as error:
        print(f"insonate: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        print(logged(error), file=sys.stderr)
        return 1


def _window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "insonate",
        description="Opens the window, on any scans given.",
        epilog="commands (each has its own --help):\n"
        + "\n".join(f"  insonate {name:10}{command.__doc__}" for name, command in _COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("paths", nargs="*", type=Path, metavar="FILE|FOLDER")
    parser.add_argument("--version", action="version", version=f"insonate {version('insonate')}")
    return parser
