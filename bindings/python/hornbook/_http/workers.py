"""Several processes that serve from one socket, and a parent that replaces any that dies."""

import logging
import multiprocessing
import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Final

from hornbook_kernel.errors import bad_request

_log = logging.getLogger(__name__)

_METRICS_FOLDER: Final = "PROMETHEUS_MULTIPROC_DIR"
_STOPS: Final = (signal.SIGINT, signal.SIGTERM)
_RESTART_SECONDS: Final = 1


@contextmanager
def sharing_metrics() -> Iterator[None]:
    """Enter this before `prometheus_client` is imported, which is when it reads the variable."""
    if "fork" not in multiprocessing.get_all_start_methods():
        raise bad_request("This system cannot run --workers. Start several servers instead.")
    with tempfile.TemporaryDirectory(prefix="hornbook-metrics-") as folder:
        os.environ[_METRICS_FOLDER] = folder
        try:
            yield
        finally:
            del os.environ[_METRICS_FOLDER]


def run_workers(count: int, serve: Callable[[], None]) -> None:
    """Call `serve` in so many forked processes, until SIGINT or SIGTERM has stopped them all."""
    from prometheus_client.multiprocess import mark_process_dead

    workers: list[BaseProcess] = []
    is_stopping = False

    def stop(*_: object) -> None:
        nonlocal is_stopping
        is_stopping = True
        for worker in workers:
            worker.terminate()

    for each in _STOPS:
        signal.signal(each, stop)
    while workers or not is_stopping:
        while len(workers) < count and not is_stopping:
            # A signal between the fork and the list would miss the new worker.
            signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
            workers.append(multiprocessing.get_context("fork").Process(target=_work, args=[serve]))
            workers[-1].start()
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
        ended = wait([worker.sentinel for worker in workers], _RESTART_SECONDS)
        for worker in [worker for worker in workers if worker.sentinel in ended]:
            workers.remove(worker)
            worker.join()
            mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
            if not is_stopping:
                _log.warning("A worker ended with status %s, and is replaced.", worker.exitcode)
                time.sleep(_RESTART_SECONDS)


def _work(serve: Callable[[], None]) -> None:
    for each in _STOPS:
        signal.signal(each, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    serve()


def _stop_with_parent() -> None:
    """A parent that was killed must leave no worker holding the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
