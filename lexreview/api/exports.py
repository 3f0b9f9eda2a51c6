"""Making and downloading exports."""

import io
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from lexreview.api.base import AdminEndpoint, InWordnet
from lexreview.exports.exporting import create_export, export_bytes
from lexreview.exports.models import Export, Kind

XML = "application/xml"


class ExportSerializer(serializers.ModelSerializer):
    wordnet = serializers.CharField()
    user = serializers.CharField(allow_null=True)
    download = serializers.HyperlinkedIdentityField("api:export-download")

    class Meta:
        model = Export
        fields = [
            *("id", "wordnet", "kind", "with_names", "with_inherited", "file_name", "checksum"),
            *("size", "added_count", "left_out_count", "user", "created_at", "download"),
        ]


class NewExportSerializer(InWordnet):
    kind = serializers.ChoiceField(Kind.choices, default=Kind.WHOLE.value)
    with_names = serializers.BooleanField(default=True, help_text="Credit those who accepted.")
    with_inherited = serializers.BooleanField(default=False)


class ExportQuery(serializers.Serializer):
    wordnet = serializers.CharField(required=False)


@extend_schema_view(list=extend_schema(parameters=[ExportQuery]))
class Exports(mixins.ListModelMixin, mixins.RetrieveModelMixin, AdminEndpoint):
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
    def create(self, request: Request) -> Response:
        """Write, check and keep an export of what is accepted now."""
        given = self.valid(NewExportSerializer)
        export = create_export(self.user, self.wordnet(given.pop("wordnet")), **given)
        return Response(self.get_serializer(export).data, 201)

    @extend_schema(responses={(200, XML): bytes})
    @action(["GET"], detail=True)
    def download(self, request: Request, pk: int) -> FileResponse:
        """The file."""
        export = self.get_object()
        data = io.BytesIO(export_bytes(self.user, export))
        return FileResponse(data, as_attachment=True, filename=export.file_name, content_type=XML)
