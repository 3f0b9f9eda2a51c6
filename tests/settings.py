"""The site's settings, on a scratch data folder and with a broker that nobody reads."""

import atexit
import os
import shutil
import tempfile

os.environ["LEXREVIEW_DATA"] = tempfile.mkdtemp(prefix="lexreview-test-")
# On tiny models, torch's threads spend longer waiting for each other than working.
os.environ.setdefault("OMP_NUM_THREADS", "1")
atexit.register(shutil.rmtree, os.environ["LEXREVIEW_DATA"], ignore_errors=True)

from lexreview.settings import *  # noqa: E402, F403
from lexreview.settings import DATA, DATABASES  # noqa: E402

CELERY_BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
# A child process would get a scratch folder and a database of its own.
DATABASE_IS_PRIVATE = True
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, since threads do not take turns on an in-memory database as they do on a real one.
    DATABASES["default"]["TEST"] = {"NAME": DATA / "test.sqlite3"}
