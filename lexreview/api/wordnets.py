"""Wordnets and their synsets."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexreview.api.base import Endpoint, InWordnet
from lexreview.review.known import known_relations
from lexreview.wordnets.access import role_in, visible_wordnets
from lexreview.wordnets.models import Synset, Wordnet
from lexreview.wordnets.search import LONGEST_QUERY, search_synsets
from lexreview.wordnets.synsets import synsets_of

MOST_MATCHES = 200


class WordnetSerializer(serializers.ModelSerializer):
    id = serializers.CharField(source="key")
    version = serializers.CharField(source="release.version")
    synsets = serializers.IntegerField(source="release.synset_count")
    reference = serializers.CharField(allow_null=True, help_text="The id of its reference.")
    role = serializers.SerializerMethodField(help_text="Yours in it.")

    class Meta:
        model = Wordnet
        fields = [
            *("id", "label", "language", "version", "release", "synsets", "is_reference"),
            *("reference", "inherits", "quorum", "quorum_share", "guidelines", "role"),
        ]

    def get_role(self, wordnet: Wordnet) -> str | None:
        return role_in(self.context["request"].user, wordnet)


class Wordnets(mixins.ListModelMixin, mixins.RetrieveModelMixin, Endpoint):
    """The wordnets in which you have a role, and the references."""

    queryset = Wordnet.objects.none()
    serializer_class = WordnetSerializer
    lookup_field = "key"
    lookup_value_converter = "str"

    def get_queryset(self) -> QuerySet[Wordnet]:
        return visible_wordnets(self.user).select_related("release", "reference")


def _texts() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField())


class SynsetSerializer(serializers.Serializer):
    id = serializers.CharField(source="key")
    pos = serializers.CharField()
    ili = serializers.CharField()
    lemmas, roots, plurals, definitions, examples = (_texts() for _ in range(5))
    parents = serializers.SerializerMethodField(help_text="In the file, inherited or accepted.")

    def get_parents(self, synset: Synset) -> list[str]:
        return list(self.context["known"].graph.parents(synset.key))


class SynsetQuery(InWordnet):
    search = serializers.CharField(
        required=False,
        max_length=LONGEST_QUERY,
        help_text=f"A lemma, root, English word, id or ILI. The best {MOST_MATCHES} come first.",
    )
    id = serializers.CharField(required=False)
    ili = serializers.CharField(required=False)
    pos = serializers.CharField(required=False)


class Synsets(Endpoint):
    serializer_class = SynsetSerializer

    @extend_schema(parameters=[SynsetQuery])
    def list(self, request: Request) -> Response:
        """A wordnet's synsets. Search ignores case, vowel marks and hamza seats."""
        asked = self.valid(SynsetQuery)
        wordnet = self.wordnet(asked["wordnet"], to_read=True)
        columns = {"id": "key", "ili": "ili", "pos": "pos"}
        exact = {column: asked[name] for name, column in columns.items() if name in asked}
        found: Any = synsets_of(wordnet).filter(**exact).order_by("pk")
        if "search" in asked:
            matches = search_synsets([wordnet], asked["search"], limit=MOST_MATCHES)
            found = [s for s in matches if all(getattr(s, c) == v for c, v in exact.items())]
        return self.paged(found, lambda page: {"known": known_relations(wordnet)})
