"""Giving, listing and undoing verdicts."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from lexreview.accounts.people import find_user
from lexreview.api.base import Endpoint, InWordnet, Number
from lexreview.errors import Refusal
from lexreview.review.changes.kinds import read_change
from lexreview.review.choices import ANSWERS, Reason, VerdictState
from lexreview.review.decisions.lookups import decisions_of, placed
from lexreview.review.decisions.visibility import visible_verdicts
from lexreview.review.models import Verdict, is_replaced, is_retracted
from lexreview.review.verdicts.entries import LONGEST_NOTE, Entry
from lexreview.review.verdicts.recording import record_verdicts
from lexreview.review.verdicts.undoing import undo_verdict
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.synsets import own_ids
from ntnmodel.relations.types import TYPES


class VerdictSerializer(serializers.ModelSerializer):
    wordnet = serializers.CharField()
    key = serializers.CharField(source="decision.key")
    source = serializers.CharField(source="decision.source", help_text="Its id today.")
    target = serializers.CharField(source="decision.target", help_text="Its id today.")
    type = serializers.CharField(source="relation")
    user = serializers.CharField()
    answer = serializers.ChoiceField(ANSWERS)
    run = serializers.IntegerField(source="run_number", allow_null=True)
    is_undone = serializers.SerializerMethodField(help_text="Or replaced by a later one.")
    retraction = serializers.SerializerMethodField(help_text="The id of what undid it.")

    class Meta:
        model = Verdict
        fields = [
            *("id", "wordnet", "key", "source", "type", "target", "user", "answer", "reason"),
            *("note", "is_final", "is_undone", "origin", "confidence", "run", "seconds"),
            *("action", "created_at", "retraction"),
        ]
        validators: list[Any] = []

    def get_is_undone(self, verdict: Verdict) -> bool:
        return verdict.state != VerdictState.STANDING

    def get_retraction(self, verdict: Verdict) -> int | None:
        return self.context["retractions"].get(verdict.pk)


class NewVerdictSerializer(InWordnet):
    source = serializers.CharField()
    type = serializers.ChoiceField(sorted(TYPES), help_text="Either direction will do.")
    target = serializers.CharField()
    answer = serializers.ChoiceField(ANSWERS)
    reason = serializers.ChoiceField(Reason.choices, required=False, allow_blank=True)
    note = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_NOTE)
    seconds = Number(
        min_value=0, required=False, help_text="Spent on it. Ten minutes or more is not kept."
    )
    action = serializers.UUIDField(
        required=False,
        help_text="A new UUID for each verdict. Sent again, even after an undo, it adds nothing.",
    )
    release = serializers.IntegerField(
        required=False, help_text="The card's. The verdict is refused if a newer one is imported."
    )
    replace = serializers.BooleanField(
        default=False,
        help_text="Change your own verdict, keeping the reason and note unless you give others. "
        "With `is_final`, also overrule another's ruling.",
    )
    is_final = serializers.BooleanField(default=False, help_text="An adjudicator's ruling.")
    seen_verdict = serializers.IntegerField(
        min_value=0,
        required=False,
        help_text="The highest `id` or `retraction` that you saw on this relation, or 0. Refused "
        "if your own verdicts on it have changed since; a ruling, if anyone's have.",
    )


class VerdictQuery(InWordnet):
    key = serializers.CharField(required=False, help_text="A candidate's.")
    user = serializers.CharField(required=False, help_text="A username.")
    answer = serializers.ChoiceField(ANSWERS, required=False)
    since = serializers.DateTimeField(required=False)
    is_undone = serializers.BooleanField(required=False, allow_null=True)


def _listed(verdicts: Iterable[Verdict]) -> Any:
    verdicts = placed(verdicts)
    retractions = Verdict.objects.filter(retracts__in=verdicts).values_list("retracts", "pk")
    return VerdictSerializer(verdicts, many=True, context={"retractions": dict(retractions)}).data


def _shown(verdict: Verdict) -> Any:
    return _listed([verdict])[0]


class Verdicts(Endpoint):
    queryset = Verdict.objects.none()
    serializer_class = VerdictSerializer

    @extend_schema(parameters=[VerdictQuery])
    def list(self, request: Request) -> Response:
        """Yours, oldest first; an adjudicator also gets others' once a candidate has them all."""
        asked = self.valid(VerdictQuery)
        columns = {"answer": "answer", "since": "created_at__gte"}
        lookups = {column: asked[name] for name, column in columns.items() if name in asked}
        wordnet = self.wordnet(asked["wordnet"])
        if "key" in asked:
            decision = decisions_of(wordnet).filter(key=asked["key"])
            lookups["key__in"] = decision.values("verdict_key")
        if "user" in asked:
            lookups["user"] = find_user(asked["user"])
        found = self._visible(wordnet).filter(**lookups)
        if asked.get("is_undone") is not None:
            is_undone = is_retracted() | is_replaced()
            found = found.filter(is_undone if asked["is_undone"] else ~is_undone)
        return self.get_paginated_response(_listed(self.paginate_queryset(found.order_by("pk"))))

    def retrieve(self, request: Request, pk: int) -> Response:
        return Response(_shown(self._find(pk)))

    @extend_schema(
        request=NewVerdictSerializer, responses={201: VerdictSerializer, 200: VerdictSerializer}
    )
    def create(self, request: Request) -> Response:
        """Give a verdict: 201 once it is durable, or 200 with the same one given before.

        A relation that nobody proposed is added, with the origin `person`.
        """
        given = self.valid(NewVerdictSerializer)
        wordnet = self.wordnet(given["wordnet"])
        ids = own_ids(wordnet, [given["source"], given["target"]])
        ends = {end: ids[given[end]] for end in ("source", "target")}
        change = read_change(ends | {"relation": given["type"]})
        key = change.key(wordnet)
        is_sampled = wordnet.holds.filter(user=self.user, key=key, is_sampled=True).exists()
        details = given.get("reason"), given.get("note"), given.get("seconds"), is_sampled
        receipt = record_verdicts(
            self.user,
            wordnet,
            [Entry(change, given["answer"], *details)],
            action=given.get("action"),
            replace=given["replace"],
            is_final=given["is_final"],
            seen_release=given.get("release"),
            seen_verdict=given.get("seen_verdict"),
        )
        verdict = receipt.verdicts[0]
        shown = _shown(verdict)
        # An action's content is forgotten in time, but its verdict is not.
        is_same = change in (verdict.change, verdict.decision.change)
        if not is_same or verdict.answer != given["answer"]:
            raise Refusal(_("This action was used for another verdict. Give each a new one."))
        return Response(shown, 201 if receipt.recorded else 200)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def undo(self, request: Request, pk: int) -> Response:
        """Retract a verdict: your own or, as an adjudicator, another's. Safe to repeat."""
        verdict = self._find(pk)
        undo_verdict(self.user, verdict)
        return Response(_shown(verdict))

    def _visible(self, wordnet: Wordnet) -> QuerySet[Verdict]:
        given = visible_verdicts(self.user, wordnet).given()
        return given.select_related("user", "wordnet")

    def _find(self, pk: int) -> Verdict:
        wordnet = get_object_or_404(Verdict, pk=pk).wordnet
        require_role(self.user, wordnet)
        return get_object_or_404(self._visible(wordnet), pk=pk)
