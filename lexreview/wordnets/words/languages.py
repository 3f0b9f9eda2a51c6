"""A wordnet's language code, as browsers and translations know it."""

from django.conf import settings
from django.utils.translation import get_language_info, gettext

# OMW names languages by ISO 639-3.
_SHORT = {"arb": "ar", "ara": "ar", "deu": "de", "ita": "it", "eng": "en"}


def short_code(language: str) -> str:
    code = language.lower().replace("_", "-").split("-")[0]
    return _SHORT.get(code, code)


def direction(language: str) -> str:
    return "rtl" if short_code(language) in settings.LANGUAGES_BIDI else "ltr"


def language_name(language: str) -> str:
    """In the interface's language; the code itself where Django does not know it."""
    try:
        return gettext(get_language_info(short_code(language))["name"])
    except KeyError:
        return language
