"""Open candidates, and the next card."""

from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from lexreview.api.base import Endpoint, InWordnet, Number
from lexreview.api.wordnets import SynsetSerializer, synsets_with_parents
from lexreview.review.candidates.filters import Filters, open_candidates
from lexreview.review.changes.change import PARENT, synsets_in
from lexreview.review.choices import Origin
from lexreview.review.models import Candidate
from lexreview.review.queue.dealing import Card, next_card
from lexreview.review.queue.skipping import skip_candidates
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.synsets import own_ids
from ntnmodel.relations.types import TYPES


@extend_schema_field(SynsetSerializer)
class SynsetField(serializers.ReadOnlyField):
    def to_representation(self, key: str) -> Any:
        synset = self.context["synsets"].get(key)
        return synset and SynsetSerializer(synset).data


class CandidateSerializer(serializers.ModelSerializer):
    wordnet = serializers.SerializerMethodField()
    type = serializers.CharField(source="relation")
    run = serializers.IntegerField(source="run_number", allow_null=True)
    source_synset = SynsetField(source="source")
    target_synset = SynsetField(source="target")

    class Meta:
        model = Candidate
        fields = [
            *("key", "wordnet", "source", "type", "target", "origin", "confidence", "run"),
            *("evidence", "source_synset", "target_synset"),
        ]

    def get_wordnet(self, candidate: Candidate) -> str:
        return self.context["wordnet"].key


def _context(wordnet: Wordnet, candidates: Sequence[Candidate]) -> dict[str, Any]:
    ends = synsets_in(candidate.change for candidate in candidates)
    return {"wordnet": wordnet, "synsets": synsets_with_parents(wordnet, ends)}


class QueueSerializer(InWordnet):
    relation = serializers.ChoiceField(
        [PARENT, *sorted(TYPES)],
        required=False,
        help_text="A type as stored, child to parent; `parent` is hypernym and instance together.",
    )
    origin = serializers.ChoiceField(Origin.choices, required=False)
    pos = serializers.CharField(required=False)
    min_confidence = Number(
        min_value=0, max_value=1, required=False, help_text="By default the run's floor."
    )
    max_confidence = Number(min_value=0, max_value=1, required=False)
    branch = serializers.CharField(required=False, help_text="Only at or below this synset.")
    skipped = serializers.CharField(required=False, help_text="Only bridges over this ILI.")
    synset = serializers.CharField(required=False, help_text="Only from this synset.")


def _filters(wordnet: Wordnet, asked: dict[str, Any]) -> Filters:
    written = {name: asked[name] for name in ("branch", "synset") if name in asked}
    ids: dict[str, Any] = own_ids(wordnet, written.values())
    return Filters(**asked | {name: ids[key] for name, key in written.items()})


class CardSerializer(serializers.Serializer):
    rivals = CandidateSerializer(many=True, help_text="Best first; several only for parents.")
    lead = serializers.CharField(source="lead.key", help_text="The key that brought the card up.")
    is_sampled = serializers.BooleanField(help_text="The lead was drawn at random.")
    more_rivals = serializers.IntegerField(help_text="Those that the card has no room for.")
    release = serializers.IntegerField(source="wordnet.release_id")


class EmptySerializer(serializers.Serializer):
    held_by_others = serializers.IntegerField()
    skipped = serializers.IntegerField()
    outside_filters = serializers.IntegerField()
    has_batch = serializers.BooleanField(help_text="False until a run has published candidates.")


class DealSerializer(serializers.Serializer):
    card = CardSerializer(allow_null=True)
    empty = EmptySerializer(allow_null=True, help_text="Why there is no card.")


class SkipSerializer(InWordnet):
    keys = serializers.ListField(child=serializers.RegexField("^[0-9a-f]{20}$"), max_length=100)
    action = serializers.UUIDField(required=False, help_text="Sent again, it adds nothing.")


class Candidates(Endpoint):
    serializer_class = CandidateSerializer

    @extend_schema(parameters=[QueueSerializer])
    def list(self, request: Request) -> Response:
        """Open candidates, best first. `min_confidence=0` gives those under the floor too."""
        asked = self.valid(QueueSerializer)
        wordnet = self.wordnet(asked.pop("wordnet"))
        page = self.paginate_queryset(open_candidates(wordnet, _filters(wordnet, asked)))
        shown = CandidateSerializer(page, many=True, context=_context(wordnet, page))
        return self.get_paginated_response(shown.data)

    @extend_schema(request=QueueSerializer, responses=DealSerializer)
    @action(["POST"], detail=False)
    def next(self, request: Request) -> Response:
        """Hold a card for ten minutes. Asking again gives the same one until it is answered."""
        asked = self.valid(QueueSerializer)
        wordnet = self.wordnet(asked.pop("wordnet"))
        dealt = next_card(self.user, wordnet, _filters(wordnet, asked))
        if not isinstance(dealt, Card):
            return Response(DealSerializer({"card": None, "empty": dealt}).data)
        context = _context(dealt.wordnet, dealt.rivals)
        return Response(DealSerializer({"card": dealt, "empty": None}, context=context).data)

    @extend_schema(request=SkipSerializer, responses={204: None})
    @action(["POST"], detail=False)
    def skip(self, request: Request) -> Response:
        """Put candidates off for twelve hours, for yourself alone."""
        asked = self.valid(SkipSerializer)
        wordnet = self.wordnet(asked["wordnet"])
        skip_candidates(self.user, wordnet, asked["keys"], asked.get("action"))
        return Response(status=204)
