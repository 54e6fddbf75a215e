"""The newest report of a repository, kept by the engine's process so that checking fixes need not start with one."""

import pickle
from pathlib import Path
from typing import Any

from docsreview.engine.cache import engine_version, recall, store
from docsreview.engine.findings import Report


def _place(request: dict[str, Any]) -> tuple[Path, object]:
    depends_on = [request[name] for name in ("commit", "branch", "web_url", "extra_settings")]
    return Path(request["cache_folder"], "report"), (engine_version(), *depends_on)


def keep(request: dict[str, Any], report: Report) -> None:
    store(*_place(request), {"report": pickle.dumps(report._replace(web_links=()), pickle.HIGHEST_PROTOCOL)})


def kept(request: dict[str, Any]) -> Report | None:
    parts = recall(*_place(request))
    return pickle.loads(parts["report"]) if parts else None
