"""A wordnet's language code, as browsers and translations know it."""

from django.conf import settings
from django.utils.translation import get_language_info, gettext

from lexreview.formats.vocabulary.language_codes import primary_language


def direction(language: str) -> str:
    return "rtl" if primary_language(language) in settings.LANGUAGES_BIDI else "ltr"


def language_name(language: str) -> str:
    """In the interface's language; the code itself where Django does not know it."""
    try:
        return gettext(get_language_info(primary_language(language))["name"])
    except KeyError:
        return language
