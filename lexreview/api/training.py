"""Runs and schedules."""

from dataclasses import Field, fields, replace
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from lexreview.api.base import AdminEndpoint, Number, Repeatable, once
from lexreview.jobs.control import cancel_job
from lexreview.jobs.models import State
from lexreview.training import timing
from lexreview.training.models import Preset, Run, Schedule, Tick
from lexreview.training.publishing import live_run, publish_run
from lexreview.training.runs import current_settings, start_run
from lexreview.training.schedules import delete_schedule, next_times, save_schedule, terms_of
from ntnmodel.settings import MAX_TEXT, Settings


def _field(option: "Field[Any]") -> serializers.Field:
    words = {"required": False, "help_text": option.metadata["help"]}
    if isinstance(option.default, bool):
        return serializers.BooleanField(**words)
    if choices := option.metadata.get("choices"):
        return serializers.ChoiceField(choices, **words)
    if isinstance(option.default, str):
        return serializers.CharField(max_length=MAX_TEXT, allow_blank=not option.default, **words)
    kind = serializers.IntegerField if isinstance(option.default, int) else Number
    return kind(min_value=option.metadata.get("min"), max_value=option.metadata.get("max"), **words)


class SettingsSerializer(Repeatable):
    def get_fields(self) -> dict[str, serializers.Field]:
        sentence = "Settings to begin with. Any that are given beside it replace its own."
        preset = serializers.ChoiceField(Preset.choices, required=False, help_text=sentence)
        options = {option.name: _field(option) for option in fields(Settings)}
        return super().get_fields() | {"preset": preset} | options

    def validate(self, given: dict[str, Any]) -> dict[str, Settings]:
        if unknown := sorted(self.initial_data.keys() - self.fields.keys()):
            raise serializers.ValidationError(f"There is no setting {unknown[0]!r}.")
        given.pop("action", None)
        try:
            return {"settings": replace(current_settings(given.pop("preset", "")), **given)}
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from error


class RunSerializer(serializers.ModelSerializer):
    state = serializers.ChoiceField(State.choices, source="job.state")
    error = serializers.CharField(source="job.error")
    stages = serializers.JSONField(source="job.stages", help_text="[name, share done] pairs.")
    created_at = serializers.DateTimeField(source="job.created_at")
    finished_at = serializers.DateTimeField(source="job.finished_at", allow_null=True)
    seconds_left = serializers.SerializerMethodField()
    is_live = serializers.SerializerMethodField()
    preset = serializers.CharField(help_text="Empty if the settings are no preset's.")

    class Meta:
        model = Run
        fields = [
            *("id", "state", "error", "stages", "seconds_left", "is_live", "regression"),
            *("created_at", "finished_at", "published_at", "preset", "settings", "counts"),
        ]

    def get_seconds_left(self, run: Run) -> float | None:
        return timing.seconds_left(run)

    def get_is_live(self, run: Run) -> bool:
        return run == self._live_run

    @cached_property
    def _live_run(self) -> Run | None:
        return live_run()


class RunDetailSerializer(RunSerializer):
    log = serializers.CharField(source="job.log")

    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "notes", "losses", "metrics", "log"]


class RunQuery(serializers.Serializer):
    state = serializers.ChoiceField(State.choices, required=False)


@extend_schema_view(list=extend_schema(parameters=[RunQuery], responses=RunSerializer(many=True)))
class Runs(mixins.ListModelMixin, mixins.RetrieveModelMixin, AdminEndpoint):
    """Runs, newest first. For admins."""

    queryset = Run.objects.select_related("job").order_by("-pk")

    def get_serializer_class(self) -> type[RunSerializer]:
        return RunSerializer if self.action == "list" else RunDetailSerializer

    def filter_queryset(self, runs: QuerySet[Run]) -> QuerySet[Run]:
        state = self.valid(RunQuery).get("state") if self.action == "list" else None
        return runs.filter(job__state=state) if state else runs

    @extend_schema(request=SettingsSerializer, responses={201: RunDetailSerializer})
    @once
    def create(self, request: Request) -> Response:
        """Start a run; 409 while another is under way. Settings left out stay the live run's."""
        run = start_run(self.user, self.valid(SettingsSerializer)["settings"])
        return Response(RunDetailSerializer(run).data, 201)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def cancel(self, request: Request, pk: int) -> Response:
        """Stop a run. One that has ended stays as it is."""
        cancel_job(self.user, self.get_object().job)
        return self.retrieve(request)

    @extend_schema(request=Repeatable)
    @action(["POST"], detail=True)
    @once
    def publish(self, request: Request, pk: int) -> Response:
        """Make a run live: one that was held back, or an earlier one."""
        publish_run(self.user, self.get_object())
        return self.retrieve(request)


@extend_schema_field({"type": "string", "example": "02:00"})
class ClockTime(serializers.TimeField):
    """OpenAPI's own `time` must have an offset, which a time in a named zone has not."""

    format = "%H:%M"


class ScheduleSerializer(serializers.ModelSerializer):
    at = ClockTime(required=False, help_text="An hourly schedule reads only the minutes.")
    # As a choice it would put six hundred names in the schema.
    time_zone = serializers.CharField(required=False, help_text="Such as Asia/Amman; else UTC.")
    last_tick = serializers.ChoiceField(Tick.choices, allow_blank=True, read_only=True)
    next_times = serializers.SerializerMethodField()

    class Meta:
        model = Schedule
        fields = [
            *("id", "trigger", "weekday", "at", "time_zone", "verdicts", "preset", "is_enabled"),
            *("next_times", "ticked_at", "last_tick", "last_run"),
        ]
        extra_kwargs = {"trigger": {"required": True}}

    def get_next_times(self, schedule: Schedule) -> list[str]:
        return [serializers.DateTimeField().to_representation(t) for t in next_times(schedule)]


class NewScheduleSerializer(Repeatable, ScheduleSerializer):
    class Meta(ScheduleSerializer.Meta):
        fields = [*ScheduleSerializer.Meta.fields, "action"]


class ScheduleChangeSerializer(NewScheduleSerializer):
    seen = serializers.DictField(
        required=False,
        help_text="The schedule as you last got it. Refused if its terms have changed since.",
    )

    class Meta(NewScheduleSerializer.Meta):
        fields = [*NewScheduleSerializer.Meta.fields, "seen"]


class Schedules(mixins.ListModelMixin, mixins.RetrieveModelMixin, AdminEndpoint):
    """When to retrain. For admins."""

    queryset = Schedule.objects.order_by("pk")
    serializer_class = ScheduleSerializer

    @extend_schema(request=NewScheduleSerializer, responses={201: ScheduleSerializer})
    @once
    def create(self, request: Request) -> Response:
        schedule = save_schedule(self.user, Schedule(**self.valid(NewScheduleSerializer)))
        return Response(ScheduleSerializer(schedule).data, 201)

    @extend_schema(request=ScheduleChangeSerializer)
    @once
    def partial_update(self, request: Request, pk: int) -> Response:
        schedule, given = self.get_object(), self.valid(ScheduleChangeSerializer, partial=True)
        # The terms that are left out are saved too, so none may have changed since they were read.
        seen = terms_of(schedule) | given.pop("seen", {})
        for name, value in given.items():
            setattr(schedule, name, value)
        return Response(ScheduleSerializer(save_schedule(self.user, schedule, seen)).data)

    def destroy(self, request: Request, pk: int) -> Response:
        """Safe to repeat."""
        delete_schedule(self.user, Schedule(pk=pk))
        return Response(status=204)
