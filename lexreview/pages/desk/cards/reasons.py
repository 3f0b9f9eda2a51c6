"""A candidate's evidence, put into sentences."""

from collections.abc import Iterable, Iterator, Sequence

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from lexreview.pages.tags import data, named
from lexreview.review.candidates.bridges import reference_synsets
from lexreview.review.choices import Origin
from lexreview.review.models import Candidate, Decision
from lexreview.wordnets.current import live_wordnets
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.words.languages import language_name
from lexreview.wordnets.words.names import names_of


def explain(wordnet: Wordnet, rivals: Sequence[Candidate | Decision]) -> list[list[SafeString]]:
    """Why each is proposed, the strongest reason first."""
    explainer = _Explainer(wordnet, rivals)
    return [list(explainer.sentences(rival)) for rival in rivals]


def _listed(items: Iterable[str]) -> SafeString:
    return format_html_join(_(", "), "{}", ((item,) for item in items))


class _Explainer:
    def __init__(self, wordnet: Wordnet, rivals: Sequence[Candidate | Decision]) -> None:
        self.wordnet = wordnet
        skipped = [concept for rival in rivals for concept in rival.evidence.get("skipped", ())]
        twins = [rival.evidence.get("twin") for rival in rivals]
        self.concepts = reference_synsets(wordnet, filter(None, skipped + twins))

    def sentences(self, candidate: Candidate | Decision) -> Iterator[SafeString]:
        evidence = candidate.evidence
        if candidate.origin == Origin.PERSON:
            yield format_html("{}", _("A lexicographer added it."))
        if evidence.get("reversed"):
            yield format_html("{}", _("A lexicographer rejected the other direction as reversed."))
        if keys := evidence.get("attested_in"):
            yield format_html(_("Other wordnets have it: {list}."), list=self._wordnets(keys))
        if keys := evidence.get("accepted_in"):
            yield format_html(_("It was accepted in: {list}."), list=self._wordnets(keys))
        if skipped := self._english(evidence.get("skipped", ())):
            sentence = _(
                "The reference gets there through {list}, for which there is no synset here."
            )
            yield format_html(sentence, list=skipped)
        if twin := self._english([evidence.get("twin", "")]):
            yield format_html(_("It has no ILI, and most resembles {word}."), word=twin)
        if term := evidence.get("gloss_term"):
            yield format_html(_("The gloss names “{word}”."), word=data(term))
        if head := evidence.get("head"):
            yield format_html(_("The head of the compound is “{word}”."), word=data(head))
        if keys := evidence.get("neighbours"):
            names = names_of(self.wordnet, keys[:3])
            similar = _listed(named(names[key]) for key in keys[:3])
            yield format_html(_("Similar synsets have this relation: {list}."), list=similar)
        if rank := evidence.get("ntn_rank"):
            yield format_html(_("The NTN ranks this target number {rank}."), rank=rank)

    def _wordnets(self, keys: Iterable[str]) -> SafeString:
        known = filter(None, map(live_wordnets().get, keys))
        return _listed(data(f"{language_name(each.language)} ({each.key})") for each in known)

    def _english(self, concepts: Iterable[str]) -> SafeString:
        language = self.wordnet.reference.language if self.wordnet.reference else ""
        found = (self.concepts[concept] for concept in concepts if concept in self.concepts)
        words = (data(next(iter(synset.lemmas), synset.key), language) for synset in found)
        return _listed(format_html("<em>{}</em>", word) for word in words)
