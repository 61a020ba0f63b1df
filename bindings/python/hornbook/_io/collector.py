"""Pausing Python's garbage collector while a large result is built."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Use this only round short work that makes no cycles and waits for nothing.

    The collector would walk the growing result again and again, and find nothing to free.
    """
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
