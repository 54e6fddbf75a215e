"""Ending a child process with its parent, even one that was killed: the parent holds the child's standard input.

`python -m docsreview.lifeline MODULE [ARGUMENT...]` runs a module in that way.
"""

import os
import runpy
import signal
import sys
import threading
from collections.abc import Callable


def when_parent_ends(action: Callable[[], None]) -> None:
    def watch() -> None:
        # Not sys.stdin, whose lock a forked process would inherit while it is held.
        while os.read(0, 4096):
            pass
        action()

    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    when_parent_ends(lambda: os.kill(os.getpid(), signal.SIGTERM))
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
