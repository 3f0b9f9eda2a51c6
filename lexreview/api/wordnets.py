"""Wordnets and their synsets."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexreview.api.base import Endpoint, InWordnet
from lexreview.formats.records import ForeignText
from lexreview.review.decisions.views import view_of
from lexreview.wordnets.access import role_in, visible_wordnets
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.senses import sense_relations_by_synset, senses_of
from lexreview.wordnets.synsets import own_ids, synsets_of
from lexreview.wordnets.words.search import LONGEST_QUERY, matching_ids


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


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class SenseSerializer(serializers.Serializer):
    id = serializers.CharField(source="key")
    lemma = serializers.CharField()
    identifier = serializers.CharField(help_text="In English, Princeton's sense key.")
    roots, plurals, variants = (_texts() for _ in range(3))


class SenseRelationSerializer(serializers.Serializer):
    lemma = serializers.CharField(help_text="This synset's; empty for the whole synset.")
    relation = serializers.CharField(source="type")
    subtype = serializers.CharField(help_text="The dc:type of an `other`.")
    synset = serializers.CharField(source="other", help_text="The one at the other end.")
    other_lemma = serializers.CharField(help_text="Empty for the whole of that synset.")
    incoming = serializers.BooleanField(
        source="is_incoming", help_text="The type has no inverse, and reads from the other end."
    )


class ForeignTextSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="`definition` or `example`.")
    language = serializers.CharField()
    text = serializers.CharField()


class SynsetSerializer(serializers.Serializer):
    id = serializers.CharField(source="key")
    pos = serializers.CharField()
    ili = serializers.CharField()
    lemmas, roots, plurals, definitions, examples = (_texts() for _ in range(5))
    parents = _texts(help_text="In the file, inherited or accepted.")


class WholeSynsetSerializer(SynsetSerializer):
    senses = SenseSerializer(many=True, help_text="In the file's order.")
    sense_relations = SenseRelationSerializer(many=True, help_text="In the file, from either end.")
    foreign_texts = ForeignTextSerializer(many=True, help_text="Those in another language.")


def synsets_with_parents(wordnet: Wordnet, keys: Iterable[str]) -> dict[str, dict[str, Any]]:
    """As they are now, for `SynsetSerializer`."""
    view = view_of(wordnet)
    found = view.synsets(keys).items()
    return {key: vars(synset) | {"parents": view.graph.parents(key)} for key, synset in found}


class SynsetQuery(InWordnet):
    search = serializers.CharField(
        required=False,
        max_length=LONGEST_QUERY,
        help_text="A lemma, root, English word, id, offset or ILI. The best matches come first.",
    )
    id = serializers.CharField(required=False)
    ili = serializers.CharField(required=False)
    pos = serializers.CharField(required=False)


class Synsets(Endpoint):
    serializer_class = WholeSynsetSerializer

    @extend_schema(parameters=[SynsetQuery])
    def list(self, request: Request) -> Response:
        """A wordnet's synsets. Search ignores case, vowel marks and hamza seats."""
        asked = self.valid(SynsetQuery)
        wordnet = self.wordnet(asked["wordnet"], to_read=True)
        columns = {"id": "key", "ili": "ili", "pos": "pos"}
        exact = {column: asked[name] for name, column in columns.items() if name in asked}
        if "key" in exact:
            exact["key"] = own_ids(wordnet, [exact["key"]])[exact["key"]]
        keys: Any = synsets_of(wordnet).filter(**exact).order_by("pk").values_list("key", flat=True)
        if "search" in asked:
            matches = matching_ids([wordnet], asked["search"])
            allowed = set(keys.filter(key__among=matches) if exact else matches)
            keys = [key for key in matches if key in allowed]
        page = self.paginate_queryset(keys)
        synsets = synsets_with_parents(wordnet, page)
        senses, relations = senses_of(wordnet, page), sense_relations_by_synset(wordnet, page)
        for key, synset in synsets.items():
            synset["senses"], synset["sense_relations"] = senses[key], relations[key]
            synset["foreign_texts"] = [ForeignText(*each) for each in synset["foreign_texts"]]
        shown = WholeSynsetSerializer([synsets[key] for key in page], many=True)
        return self.get_paginated_response(shown.data)
