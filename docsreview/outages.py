"""A forge that has stopped answering: how long we wait for it, and the error that says so."""

import os

from docsreview.errors import UserError


class OutageError(UserError):
    """It will probably pass. A page shows the message, and a job tries again by itself, at growing intervals."""

    def __init__(self, cause: str, advice: str = "Check that it is up, then try again") -> None:
        super().__init__(f"{cause}. {advice}.")
        self.cause = cause


def silence_seconds() -> int:
    """How long a forge may say nothing."""
    chosen = os.environ.get("DOCSREVIEW_FORGE_TIMEOUT_SECONDS", "").strip() or "30"
    if not chosen.isdecimal() or not 2 <= int(chosen[:9]) <= 3600:
        raise UserError("DOCSREVIEW_FORGE_TIMEOUT_SECONDS must be a whole number from 2 to 3600. Correct it.")
    return int(chosen)
