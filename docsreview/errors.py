"""The one kind of error that people are shown."""


class UserError(Exception):
    """Something that a person can put right. The message names the cause and the next step."""
