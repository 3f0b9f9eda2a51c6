"""Template filters that every page has."""

import json
import re
from collections.abc import Iterable, Sequence, Sized
from functools import lru_cache
from html import escape
from typing import Any

from django import template
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from lexreview.formats.vocabulary.language_codes import primary_language
from lexreview.pages.stage_names import stage_name
from lexreview.review.changes.change import Change
from lexreview.wordnets.words.languages import direction, language_name
from lexreview.wordnets.words.names import Name
from lexreview.wordnets.words.relation_names import relation_label

register = template.Library()
register.filter(direction)
register.filter(language_name)
register.filter(relation_label)
register.filter("short_code", primary_language)
register.filter(stage_name)

# Inside an isolate these could still end it early, or reverse the text.
_DIRECTION_CONTROLS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])
_FEW = 4
# A path cannot hold a line break, and browsers and proxies rewrite slashes and lone dots.
_FITS_A_PATH = re.compile(r"(?!\.\.?$)[^/\\\x00-\x1f]+")


@register.filter
def plain(text: Any) -> str:
    """For where markup cannot isolate a string: a drawing, a title, an option."""
    return str(text).translate(_DIRECTION_CONTROLS)


@register.filter
def data(text: Any, language: str = "") -> SafeString:
    """A string of data in `language`, isolated so that it never reorders what is around it."""
    return SafeString(
        f'<bdi lang="{escape(primary_language(language))}">{escape(plain(text))}</bdi>'
    )


@register.filter
def data_list(texts: Iterable[str], language: str) -> SafeString:
    comma = "، " if primary_language(language) == "ar" else ", "
    return data(comma.join(texts), language)


@register.filter
def first_few(texts: Sequence[str], language: str) -> SafeString:
    """As `data_list`, with a count of those that are left out."""
    shown = data_list(texts[:_FEW], language)
    return format_html("{} {}", shown, and_more(texts, _FEW)) if len(texts) > _FEW else shown


@register.filter
def and_more(items: Sized, shown: int) -> str:
    """How many of `items` come after the first `shown`, if any do."""
    if len(items) <= shown:
        return ""
    words = gettext("and %(number)s more") % {"number": count(len(items) - shown)}
    return format_html('<span class="muted">{}</span>', words)


@register.filter
def ident(text: Any) -> SafeString:
    """An id, ILI or checksum, always left to right."""
    return format_html('<bdi class="id" dir="ltr">{}</bdi>', plain(text))


@register.filter
def percent(share: float | None) -> SafeString:
    """Rounding never makes a certainty of what is not one."""
    if share is None:
        return SafeString("–")
    shown = min(round(share * 100), 100 if share >= 1 else 99)
    return format_html('<bdi dir="ltr">{}%</bdi>', shown)


@register.filter
def as_field(change: Change) -> str:
    """What a form sends to name it."""
    return json.dumps(change.identity)


@register.filter
def count(number: int) -> str:
    return number_format(number, force_grouping=True)


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, name: str, label: str, *arguments: str) -> str:
    url, path = reverse(name, args=arguments), context.request.path
    is_current = path == url or (url != "/" and path.startswith(url))
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, str(is_current).lower(), label)


@register.filter
def synset_url(name: Name) -> str:
    return _synset_url(name.wordnet.key, name.key)


@lru_cache(maxsize=1024)
def _synset_url(wordnet: str, synset: str) -> str:
    """A card links to the same few synsets again and again."""
    if _FITS_A_PATH.fullmatch(synset):
        return reverse("desk:synset", args=(wordnet, synset))
    return reverse("desk:synset", args=(wordnet, "-"), query={"id": synset})


@register.filter
def lemma(name: Name | None) -> SafeString:
    """Nothing for the target of a change that has none."""
    return data(name.lemma, name.wordnet.language) if name else SafeString()


@register.filter
def worded(name: Name) -> SafeString:
    """A synset's lemma, with the English word beside it."""
    reference = name.wordnet.reference
    english = data(name.english, reference.language) if reference and name.english else ""
    return format_html('{} <span class="english">{}</span>', lemma(name), english)


@register.filter
def named(name: Name | None) -> SafeString:
    """As `worded`, linked to the synset's page if it still has one."""
    if not name:
        return SafeString()
    if name.is_former:
        return format_html(
            '{} <small class="muted">{}</small>', lemma(name), gettext("(as it was)")
        )
    return format_html('<a class="name" href="{}">{}</a>', synset_url(name), worded(name))
