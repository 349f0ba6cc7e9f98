import atexit
import os
import shutil
import tempfile
import uuid

from harnesslab.local.home import Home

# Servers that `make test` fetched from conda-forge are shared by every test's data folder.
os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), *map(str, Home.from_environment().program_folders)])

# Tests never touch the developer's own data folder, address or broker.
os.environ["HARNESSLAB_HOME"] = tempfile.mkdtemp(prefix="harnesslab-test-")
atexit.register(shutil.rmtree, os.environ["HARNESSLAB_HOME"], ignore_errors=True)
os.environ["HARNESSLAB_SECRET_KEY"] = "only-for-tests"
os.environ.pop("HARNESSLAB_URL", None)
os.environ.pop("REDIS_URL", None)

from harnesslab.settings import *  # noqa: E402, F403
from harnesslab.settings import DATABASES, STORAGES  # noqa: E402

# A live server's threads would keep lasting connections open, and the database could not be dropped.
DATABASES["default"] |= {"CONN_MAX_AGE": 0, "TEST": {"NAME": f"test_harnesslab_{uuid.uuid4().hex[:12]}"}}
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT = None
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
