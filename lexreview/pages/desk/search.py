"""Search as you type: the search page, and picking a target."""

from collections import Counter
from collections.abc import Sequence

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET
from django.views.decorators.vary import vary_on_headers

from lexreview.pages.access import Request, wordnet_for
from lexreview.pages.desk.cards.profiles import Profile, profiles_of
from lexreview.pages.paging import page_of
from lexreview.wordnets.access import visible_wordnets
from lexreview.wordnets.words.search import Hit, by_wordnet, find_hits

_HITS_PER_PAGE = 30
_PICKS_PER_PAGE = 12


@require_GET
@vary_on_headers("HX-Request")
def search(request: Request) -> HttpResponse:
    wordnets = list(visible_wordnets(request.user).select_related("reference"))
    query, only = request.GET.get("q", ""), request.GET.get("wordnet", "")
    hits = find_hits((wordnet for wordnet in wordnets if only in ("", wordnet.key)), query)
    page = page_of(request, hits, _HITS_PER_PAGE)
    context = {
        "q": query,
        "only": only,
        "wordnets": wordnets,
        "page": page,
        "hits": _profiles(page),
        "counts": Counter(hit.wordnet for hit in hits).most_common(),
    }
    return render(request, "desk/hits.html" if request.htmx else "desk/search.html", context)


@require_GET
def pick(request: Request, key: str) -> HttpResponse:
    wordnet, query = wordnet_for(request, key), request.GET.get("q", "")
    page = page_of(request, find_hits([wordnet], query), _PICKS_PER_PAGE)
    context = {"q": query, "page": page, "hits": _profiles(page)}
    return render(request, "desk/picks.html", context | {"verb": request.GET.get("verb", "")})


def _profiles(hits: Sequence[Hit]) -> list[Profile]:
    profiles = {wordnet: profiles_of(wordnet, keys) for wordnet, keys in by_wordnet(hits).items()}
    return [profiles[wordnet][key] for wordnet, key in hits]
