"""Shows the core's log while it trains: as a progress bar, or as JSON lines for another program."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict

from rich.console import Console
from rich.progress import Progress

from insonate_app.terminal import printable


class _Forward(logging.Handler):
    def __init__(self, show: Callable[[logging.LogRecord], None]) -> None:
        super().__init__()
        self._show = show

    def emit(self, record: logging.LogRecord) -> None:
        self._show(record)


@contextmanager
def reporting(*, as_json: bool) -> Iterator[None]:
    bar = Progress(console=Console(stderr=True, markup=False, highlight=False), transient=True)
    task = bar.add_task("Working", total=None)

    def show(record: logging.LogRecord) -> None:
        step = getattr(record, "step", None)
        if as_json:
            print(json.dumps({"step": asdict(step)} if step else {"message": record.getMessage()}), flush=True)
        elif step and bar.console.is_terminal:
            bar.update(task, completed=step.number, total=step.of, description=f"Loss {sum(step.losses.values()):.2f}")
        else:
            bar.console.print(printable(record.getMessage()), soft_wrap=True)

    log, handler = logging.getLogger("insonate_core"), _Forward(show)
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        with bar if bar.console.is_terminal and not as_json else nullcontext():
            yield
    finally:
        log.removeHandler(handler)
