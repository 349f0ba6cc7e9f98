from harnesslab.settings import *  # noqa: F403
from harnesslab.settings import INSTALLED_APPS

INSTALLED_APPS.append("tests.local.probe")
