import os
import tempfile

os.environ.setdefault("HARNESSLAB_SECRET_KEY", "only-for-tests")
os.environ["HARNESSLAB_HOME"] = tempfile.mkdtemp(prefix="harnesslab-test-")

from harnesslab.settings import *  # noqa: F403
from harnesslab.settings import DATABASES, STORAGES

DATABASES["default"]["TEST"] = {"NAME": f"test_harnesslab_{os.getpid()}"}
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
WHITENOISE_USE_FINDERS = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
