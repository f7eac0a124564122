from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.assignment.selectors import draft_or_404
from apps.conferences.api_base import ConferenceApi, api_path
from apps.exchange.exporting import assignment_file
from apps.exchange.tasks import start_import
from apps.jobs.api import JobSerializer, accepted


class ImportSerializer(serializers.Serializer[Any]):
    files = serializers.ListField(child=serializers.FileField(), min_length=1)


class Imports(ConferenceApi):
    chairs_only = True

    @extend_schema(request={"multipart/form-data": ImportSerializer}, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        return accepted(start_import(self.access, self.validated(ImportSerializer)["files"]))


class Export(ConferenceApi):
    @extend_schema(responses=OpenApiTypes.BINARY)
    def get(self, request: Request, draft_id: int, file_format: str) -> HttpResponse:
        return assignment_file(self.access, draft_or_404(self.access, draft_id), file_format)


urlpatterns = [
    api_path("imports/", Imports, "imports"),
    api_path("drafts/<int:draft_id>/export/<slug:file_format>/", Export, "export"),
]
