"""The driver: serves a kernel machine's requests with a host's services until it ends.

There is one driver, and it is async (`driver`, `serving`). The sync forms run it on a
private event loop that is paused whenever the caller's thread is needed (`blocking`).
"""

from hornbook._driver.blocking import drive, finish
from hornbook._driver.driver import drive_async, finish_async, own_copy
from hornbook._driver.job import Job

__all__ = ["Job", "drive", "drive_async", "finish", "finish_async", "own_copy"]
