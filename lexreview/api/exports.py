"""Making, downloading and deleting exports."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from lexreview.api.base import AdminEndpoint, InWordnet, Repeatable, once
from lexreview.exports.exporting import delete_export, open_export
from lexreview.exports.models import Export, Kind
from lexreview.exports.words import WN_OBSTACLES
from lexreview.exports.work import export_and_wait

XML = "application/xml"


class ExportSerializer(serializers.ModelSerializer):
    wordnet = serializers.CharField()
    user = serializers.CharField(allow_null=True)
    download = serializers.HyperlinkedIdentityField("api:export-download")
    wn_refuses = serializers.SerializerMethodField(help_text="Why `wn` refuses `download`, if so.")
    download_for_wn = serializers.SerializerMethodField(help_text="The same, as `wn` loads it.")

    class Meta:
        model = Export
        fields = [
            *("id", "wordnet", "kind", "with_names", "with_inherited", "file_name", "checksum"),
            *("size", "added_count", "left_out_count", "user", "created_at", "download"),
            *("version", "wn_refuses", "download_for_wn"),
        ]

    def get_wn_refuses(self, export: Export) -> list[str]:
        return [str(WN_OBSTACLES[code]) for code in export.wn_obstacles]

    def get_download_for_wn(self, export: Export) -> str | None:
        address = self.fields["download"].to_representation(export)
        return f"{address}?for_wn=true" if export.wn_file else None


class NewExportSerializer(InWordnet, Repeatable):
    kind = serializers.ChoiceField(Kind.choices, default=Kind.WHOLE.value)
    with_names = serializers.BooleanField(default=True, help_text="Credit those who accepted.")
    with_inherited = serializers.BooleanField(default=False)


class ExportQuery(serializers.Serializer):
    wordnet = serializers.CharField(required=False)


class DownloadQuery(serializers.Serializer):
    for_wn = serializers.BooleanField(default=False, help_text="In a form that `wn` loads.")


@extend_schema_view(list=extend_schema(parameters=[ExportQuery]))
class Exports(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, AdminEndpoint
):
    """LMF files of accepted relations, newest first. For admins."""

    queryset = Export.objects.select_related("wordnet", "user").defer("report").order_by("-pk")
    serializer_class = ExportSerializer

    def filter_queryset(self, exports: QuerySet[Export]) -> QuerySet[Export]:
        key = self.valid(ExportQuery).get("wordnet") if self.action == "list" else None
        return exports.filter(wordnet=self.wordnet(key)) if key else exports

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A download is XML and its errors are JSON, whichever the client asked for."""
        return super().perform_content_negotiation(request, force or self.action == "download")

    @extend_schema(request=NewExportSerializer, responses={201: ExportSerializer})
    @once
    def create(self, request: Request) -> Response:
        """Write, check and keep an export of what is accepted now."""
        given = self.valid(NewExportSerializer)
        export = export_and_wait(self.user, self.wordnet(given.pop("wordnet")), **given)
        return Response(self.get_serializer(export).data, 201)

    def perform_destroy(self, export: Export) -> None:
        delete_export(self.user, export)

    @extend_schema(parameters=[DownloadQuery], responses={(200, XML): bytes})
    @action(["GET"], detail=True)
    def download(self, request: Request, pk: int) -> FileResponse:
        """The file."""
        export, for_wn = self.get_object(), self.valid(DownloadQuery)["for_wn"]
        file, name = open_export(self.user, export, for_wn), export.name_for(for_wn)
        return FileResponse(file, as_attachment=True, filename=name, content_type=XML)
