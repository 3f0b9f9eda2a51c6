"""Search as you type: the search page, and picking a target."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET
from django.views.decorators.vary import vary_on_headers

from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.profiles import Profile, profiles_of
from lexreview.wordnets.access import visible_wordnets
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.search import search_synsets

_PICKER_RESULTS = 12


@require_GET
@vary_on_headers("HX-Request")
def search(request: Request) -> HttpResponse:
    wordnets = list(visible_wordnets(request.user).select_related("reference"))
    query, only = request.GET.get("q", ""), request.GET.get("wordnet", "")
    searched = [wordnet for wordnet in wordnets if only in ("", wordnet.key)]
    context = {"q": query, "only": only, "wordnets": wordnets, "hits": _hits(searched, query)}
    return render(request, "desk/hits.html" if request.htmx else "desk/search.html", context)


@require_GET
def pick(request: Request, key: str) -> HttpResponse:
    wordnet, query = wordnet_for(request, key), request.GET.get("q", "")
    context = {"q": query, "hits": _hits([wordnet], query, _PICKER_RESULTS)}
    return render(request, "desk/picks.html", context | {"verb": request.GET.get("verb", "")})


def _hits(wordnets: list[Wordnet], query: str, limit: int = 30) -> list[Profile]:
    found = search_synsets(wordnets, query, limit)
    profiles: dict[int, Profile] = {}
    for wordnet in wordnets:
        if keys := [synset.key for synset in found if synset.release_id == wordnet.release_id]:
            profiles |= {p.synset.pk: p for p in profiles_of(wordnet, keys).values()}
    return [profiles[synset.pk] for synset in found]
