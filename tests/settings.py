"""The product's settings, on a data folder that lasts for one test run."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="docsreview-tests-")
_owner = os.getpid()
atexit.register(lambda: os.getpid() == _owner and shutil.rmtree(_folder, ignore_errors=True))
for _name in [name for name in os.environ if name.startswith("DOCSREVIEW_")]:
    del os.environ[_name]
os.environ |= {"DOCSREVIEW_DATA": _folder, "DOCSREVIEW_OFFLINE": "1"}

from docsreview.settings import *  # noqa: E402, F403
from docsreview.settings import DATABASES  # noqa: E402

# A file and not memory, so that threads meet SQLite's real locks.
_is_sqlite = "sqlite" in DATABASES["default"]["ENGINE"]
DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3" if _is_sqlite else f"test_docsreview_{_owner}"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
if _is_sqlite:
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
