"""Standard output that takes mathematics, whatever the platform."""

import io
import os
import sys


def prepare() -> None:
    """Files and pipes get UTF-8. A terminal keeps its encoding, and shows what that lacks as escapes."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
