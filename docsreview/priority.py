"""Letting pages go before scans, where both share a machine."""

import contextlib
import os
from pathlib import Path

from docsreview.errors import UserError


def scan_niceness() -> int:
    chosen = os.environ.get("DOCSREVIEW_SCAN_NICENESS", "").strip() or "15"
    if not chosen.isdecimal() or int(chosen[:9]) > 19:
        raise UserError("DOCSREVIEW_SCAN_NICENESS must be a whole number from 0 to 19. Correct it, or unset it.")
    return int(chosen)


def give_way(niceness: int) -> None:
    """For this thread, and every thread and process that it starts from now on."""
    if niceness <= os.nice(0):
        return
    os.nice(niceness - os.nice(0))
    # Linux may share time among sessions first, and then a niceness counts only within one: see sched(7).
    if os.getsid(0) == os.getpid():
        with contextlib.suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(niceness))
