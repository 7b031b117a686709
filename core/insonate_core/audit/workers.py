"""A process for each core. A decoder that crashes or hangs ends only its own process, which is then replaced."""

import faulthandler
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

from insonate_core.audit.rows import Row, row_of
from insonate_core.errors import InsonateError, NotAScan
from insonate_core.models import Models
from insonate_core.scans import open_scan

HANG_S = 120
"""With no frame finished in this long, a file is given up."""
CRASHED: Row = {"error": "The file made its decoder crash or hang."}

type Work = Callable[[Path, Callable[[], None]], Row | None]
"""Takes a file, and something to call whenever it gets on."""


def _start() -> None:
    """One thread to a process, since whole files share cores better than one network does."""
    import cv2
    import torch

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)


def assess_row(models: Models, path: Path, alive: Callable[[], None]) -> Row | None:
    """None for a file that is no scan."""
    from insonate_core import assess

    try:
        with open_scan(path) as scan:
            return row_of(assess(scan, models=models, progress=lambda *_: alive()), scan.details)
    except NotAScan:
        return None
    except InsonateError as error:
        return {"error": str(error)}


def _watched(work: Work, path: Path, hang_s: float) -> Row | None:
    """The timer runs outside the interpreter, so it ends even a decoder that holds the interpreter's lock."""
    with Path(os.devnull).open("w") as nowhere:
        alive = partial(faulthandler.dump_traceback_later, hang_s, exit=True, file=nowhere)
        alive()
        try:
            return work(path, alive)
        except Exception as error:  # its message may quote the path, so only its kind is told
            return {"error": f"Insonate met an unexpected fault ({type(error).__name__})."}
        finally:
            faulthandler.cancel_dump_traceback_later()


def in_parallel(
    work: Work, files: Iterator[tuple[int, Path]], cores: int, stopped: Callable[[], bool], hang_s: float = HANG_S
) -> Generator[tuple[int, Row | None]]:
    idle: list[ProcessPoolExecutor] = []
    running: dict[Future[Row | None], tuple[int, ProcessPoolExecutor]] = {}
    try:
        while not stopped():
            while len(running) < cores and (file := next(files, None)):
                worker = idle.pop() if idle else ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start)
                running[worker.submit(_watched, work, file[1], hang_s)] = file[0], worker
            if not running:
                return
            for future in wait(running, 0.2, FIRST_COMPLETED).done:
                number, worker = running.pop(future)
                if isinstance(future.exception(), BrokenProcessPool):
                    worker.shutdown()
                    yield number, CRASHED
                else:
                    idle.append(worker)
                    yield number, future.result()
    finally:
        for worker in [*idle, *(worker for _, worker in running.values())]:
            worker.kill_workers()
