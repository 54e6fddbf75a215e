"""An admin's settings for a repository's check, in the form that the engine reads."""

import json
import re

from docsreview.engine.findings import CheckError
from docsreview.engine.settings import parse_settings
from docsreview.errors import UserError

_SOURCE = "The check settings"


def as_toml(settings: dict[str, list[str]]) -> str:
    # A JSON list of strings is TOML too, but for the one control character that JSON leaves bare.
    lines = [
        f"{key} = {json.dumps(values, ensure_ascii=False)}\n" for key, values in sorted(settings.items()) if values
    ]
    return "".join(lines).replace("\x7f", "\\u007f")


def validate(settings: dict[str, list[str]]) -> None:
    try:
        parse_settings(as_toml(settings), _SOURCE)
    except CheckError as error:
        # Its line number would be one in text that the admin never sees.
        cause = re.sub(rf"^{_SOURCE}, line \d+: ", "", str(error))
        raise UserError(cause[:1].upper() + cause[1:]) from None
