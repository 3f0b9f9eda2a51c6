"""Django's and Celery's settings. What a site may change comes from the environment."""

import os
import re
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import quote

import dj_database_url

from lexreview import __version__
from lexreview.host import datafolder

DATA = datafolder.data_folder()
ASSETS = datafolder.PACKAGE if datafolder.IS_INSTALLED else datafolder.PACKAGE.parent

SECRET_KEY = os.environ.get("LEXREVIEW_SECRET_KEY") or datafolder.secret_key(DATA)
DEBUG = False

# The site's address. One that starts with https:// turns on all that a proxy in front calls for.

SITE_URL = os.environ.get("LEXREVIEW_URL", "").strip().rstrip("/").lower()
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if SITE_URL:
    if not (_site := re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?", SITE_URL)):
        raise SystemExit(f"LEXREVIEW_URL must look like https://review.example.org: {SITE_URL}")
    ALLOWED_HOSTS.append(_site[1])
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
IS_HTTPS = SITE_URL.startswith("https://")
TRUSTED_PROXY = os.environ.get("LEXREVIEW_PROXY") or ("127.0.0.1" if IS_HTTPS else "")
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = IS_HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if IS_HTTPS else 0
# Asked for, not assumed: it binds every site under the same host name too.
SECURE_HSTS_INCLUDE_SUBDOMAINS = os.environ.get("LEXREVIEW_HSTS_SUBDOMAINS") == "1"
SECURE_HSTS_PRELOAD = SECURE_HSTS_INCLUDE_SUBDOMAINS

INSTALLED_APPS = [
    "lexreview",
    "lexreview.accounts",
    "lexreview.jobs",
    "lexreview.wordnets",
    "lexreview.review",
    "lexreview.exports",
    "lexreview.training",
    "lexreview.serving",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "lexreview.accounts.zones.browser_time_zone",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "lexreview.pages.sending.oversized.SizeMiddleware",
    "lexreview.pages.sending.middleware.LoginMiddleware",
    "lexreview.pages.sending.once.OnceMiddleware",
    "lexreview.pages.sending.middleware.RefusalMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # A group of bridges posts a field for each.
ROOT_URLCONF = "lexreview.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "lexreview.pages.tags",
                "lexreview.pages.desk.cards.add_relation",
                "lexreview.pages.sending.sent",
            ],
        },
    }
]

# Database

_SQLITE = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA / "lexreview.sqlite3"}
_DATABASE_URL = os.environ.get("DATABASE_URL")
if _DATABASE_URL and not _DATABASE_URL.startswith(("postgres://", "postgresql://", "sqlite://")):
    raise SystemExit("DATABASE_URL must look like postgresql://user:password@host/database")
try:
    _database: dict[str, Any] = dict(
        dj_database_url.parse(_DATABASE_URL) if _DATABASE_URL else _SQLITE
    )
except ValueError as error:
    raise SystemExit(f"DATABASE_URL: {error}") from None
_database |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if _database["ENGINE"] == _SQLITE["ENGINE"]:
    # IMMEDIATE makes writers wait their turn where they would fail; FULL makes a commit durable.
    _database["ENGINE"] = "lexreview.db.sqlite"
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    _database["OPTIONS"] = {"connect_timeout": 5} | _database.get("OPTIONS", {})
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# People

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By name and address together, so that neither a stranger nor a colleague can lock a person out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
CSRF_FAILURE_VIEW = "lexreview.pages.login.csrf_failure"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
# Cookies ignore ports, so Django's default names would clash with other local sites.
SESSION_COOKIE_NAME = "lexreview_session"
CSRF_COOKIE_NAME = "lexreview_csrf"
LANGUAGE_COOKIE_NAME = "lexreview_language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        directive: ["'self'"]
        for directive in ("default-src", "base-uri", "form-action", "frame-ancestors")
    }
}

# The API

_API_RATE = os.environ.get("LEXREVIEW_API_RATE") or "12000/minute"
if not re.fullmatch(r"\d+/(second|minute|hour|day)", _API_RATE):
    raise SystemExit(f"LEXREVIEW_API_RATE must look like 600/minute: {_API_RATE}")
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "lexreview.api.plumbing.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": _API_RATE},
    "DEFAULT_PARSER_CLASSES": ["lexreview.api.plumbing.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "lexreview.api.plumbing.Paging",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "lexreview.api.plumbing.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "LexReview",
    "DESCRIPTION": "Create a token on your Account page; send it as `Authorization: Bearer TOKEN`.",
    "VERSION": __version__,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
}

# Language and files

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ar", "العربية"), ("de", "Deutsch"), ("it", "Italiano")]
LOCALE_PATHS = [datafolder.PACKAGE / "locale"]
TIME_ZONE = "UTC"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = Path(os.environ.get("LEXREVIEW_FILES") or DATA / "files").expanduser().resolve()
STORAGES = {
    "default": {"BACKEND": "lexreview.host.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STARTER_FOLDER = DATA / "nltk_data"
# Empty means NLTK's own index of corpora, and the `wn` package's index of wordnets.
NLTK_INDEX = os.environ.get("LEXREVIEW_NLTK_INDEX", "")
CATALOGUE = os.environ.get("LEXREVIEW_CATALOGUE", "")
CONDA_CHANNEL = os.environ.get("LEXREVIEW_CONDA_CHANNEL") or "conda-forge"
ENCODINGS_FOLDER = DATA / "encodings"
VECTORS_FOLDER = DATA / "vectors"
ENCODER = os.environ.get("LEXREVIEW_ENCODER", "")
VECTORS = os.environ.get("LEXREVIEW_VECTORS", "")
DICTIONARIES = os.environ.get("LEXREVIEW_DICTIONARIES", "")

# Celery. A job's row is the truth and a message only wakes a worker, so none needs a result.

EMBEDDED_BROKER = DATA / "broker.sqlite3"
CELERY_BROKER_URL = (
    os.environ.get("CELERY_BROKER_URL") or f"sqla+sqlite:///{quote(bytes(EMBEDDED_BROKER))}"
)
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_RESULT_EXPIRES = None
CELERY_TASK_DEFAULT_QUEUE = "short"
# No limit: a message that could not be acknowledged, with Redis down, would use one up for good.
# A solo worker takes the next message only when it is free anyway.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # Below ERROR these log each 404, whose path may be a one-time link, and each busy moment.
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
