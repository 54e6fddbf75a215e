"""The switch that stops all probing. Apart from the prober, so that asking it loads nothing."""

import os


def is_offline() -> bool:
    return os.environ.get("DOCSREVIEW_OFFLINE", "").strip().lower() not in ("", "0", "false", "no", "off")
