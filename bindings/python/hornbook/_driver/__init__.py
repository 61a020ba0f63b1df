"""The driver: serves a kernel machine's requests with a host's services until it ends.

There is one driver, and it is async (`driver`, `serving`). The sync forms run it on a
private event loop that is paused whenever the caller's thread is needed (`blocking`).
"""

from hornbook._driver.blocking import drive, finish
from hornbook._driver.driver import copy_for_host, drive_async, finish_async
from hornbook._driver.job import Job

__all__ = ["Job", "copy_for_host", "drive", "drive_async", "finish", "finish_async"]
