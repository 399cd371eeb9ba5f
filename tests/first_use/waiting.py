"""Let the background thread do its own work."""

from motes.lowlevel._background import _worker


def wait_for_background():
    while (thread := _worker._thread) is not None:
        thread.join()
