"""Settings come from the environment (see docs/install.md). Reading them starts nothing and writes nothing."""

import os
import ssl
from pathlib import Path

from csp.constants import NONE, SELF

from harnesslab.local import environment
from harnesslab.local.home import Home, stored_text

_package = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS = _package if (_package / "templates").is_dir() else _package.parent
_home = Home.from_environment()
HOME = _home.path

SECRET_KEY = os.environ.get("HARNESSLAB_SECRET_KEY", "") or stored_text(_home.secret_key_file)
DEBUG = False

PUBLIC_URL = environment.public_origin(os.environ.get("HARNESSLAB_URL", ""))
# What links start with. Without a public address, that is wherever `serve` last listened.
SITE_URL = PUBLIC_URL or stored_text(_home.address_file) or "http://127.0.0.1:8000"
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(environment.host_name(PUBLIC_URL))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains and browsers' preload lists binds other sites too, so it is the domain owner's choice.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.postgres",
    "django.contrib.humanize",
    "django_htmx",
    "axes",
    "harnesslab",
    "harnesslab.accounts",
    "harnesslab.jobs",
    "harnesslab.local",
    "benchmarks",
    "benchmarks.analysis",
    "benchmarks.errata",
    "benchmarks.cargo_site",
    "adjudication",
    "adjudication.exchange",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "harnesslab.logs.RequestLogMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "harnesslab.api.middleware.ApiMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "harnesslab.accounts.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "axes.middleware.AxesMiddleware",
    "harnesslab.middleware.RefusalMiddleware",
]

ROOT_URLCONF = "harnesslab.urls"
WSGI_APPLICATION = "harnesslab.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "harnesslab.templatetags.ui",
            ],
        },
    }
]

_database_url = os.environ.get("DATABASE_URL", "")
PRIVATE_DATABASE = not _database_url
DATABASES = {"default": environment.database_settings(_database_url, _home)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_redis_url = os.environ.get("REDIS_URL", "")
PRIVATE_BROKER = not _redis_url
CELERY_BROKER_URL = environment.broker_url(_redis_url, _home)
CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED} if _redis_url.startswith("rediss:") else None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_ACCEPT_CONTENT = ["json"]
CELERY_TASK_SERIALIZER = "json"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "short"
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_MAX_MEMORY_PER_CHILD = 150_000  # KiB; a process that a job has swollen is replaced once it is idle
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
JOB_LEASE_SECONDS = environment.count_from_environment("HARNESSLAB_LEASE_SECONDS", 30)

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
STATIC_ROOT = _home.run / "static"
STORAGES = {
    "default": environment.storage_settings(os.environ.get("HARNESSLAB_STORAGE", ""), _home),
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"},
}
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "harnesslab.uploading.SpoolingHandler",
]
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "harnesslab.accounts.sessions.ModelBackend"]
SESSION_ENGINE = "harnesslab.accounts.sessions"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

LOG_FORMAT = environment.log_format(os.environ.get("HARNESSLAB_LOG", ""))
# With debug off, Django's own default mails errors and prints none.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "harnesslab.logs.PlainFormatter", "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {"()": "harnesslab.logs.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "harnesslab.requests": {"level": "INFO"},
    },
}

USE_I18N = False
TIME_ZONE = "UTC"

from harnesslab.accounts.settings import *  # noqa: E402, F403
