"""API routes that answer with a table: in pages of JSON, or whole as CSV."""

from collections.abc import Callable, Sequence
from typing import Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from rest_framework.renderers import JSONRenderer
from rest_framework.serializers import BaseSerializer

from apps.conferences.api_base import ConferenceApi
from chairside.formats._csv import write_csv


def csv_file(content: bytes, name: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})


class _Csv(JSONRenderer):
    """Lets `?format=csv` and `Accept: text/csv` through. Only errors reach it, and they stay JSON."""

    media_type, format = "text/csv", "csv"


class TableApi(ConferenceApi):
    """The fields of `serializer_class` are the columns."""

    renderer_classes = [JSONRenderer, _Csv]

    def asked(self, serializer_class: type[BaseSerializer[Any]]) -> dict[str, Any]:
        serializer = serializer_class(data=self.request.query_params)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def table(self, name: str, items: Any, row: Callable[[Any], Sequence[object]] = tuple) -> HttpResponse:
        header = list(self.get_serializer().fields)  # type: ignore[attr-defined]
        if self.request.accepted_renderer.format == "csv":
            return csv_file(write_csv(header, map(row, items)), f"{name}.csv")
        page = self.paginate_queryset(items) or []
        return self.get_paginated_response([dict(zip(header, row(item), strict=True)) for item in page])
