"""The one kind of error that people are shown."""

import math


class UserError(Exception):
    """Something that a person can put right. The message names the cause and the next step."""


class TryLaterError(UserError):
    """Nothing is wrong that waiting will not mend. A job that meets it pauses, and resumes by itself."""

    def __init__(self, cause: str, seconds: int) -> None:
        super().__init__(f"{cause}. Try again in {math.ceil(seconds / 60)} min.")
        self.cause, self.seconds = cause, seconds
