from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.assignment.selectors import draft_or_404
from apps.assignment.tasks import start_solve
from apps.conferences.api_base import ConferenceApi, api_path
from apps.jobs.api import JobSerializer, accepted
from chairside.matching import Options


class RunSerializer(serializers.Serializer[Any]):
    draft = serializers.IntegerField(
        required=False, help_text="Solve this draft again; without it, a new one."
    )
    options = serializers.DictField(default=dict, help_text="The fields of chairside.matching.Options.")


class Runs(ConferenceApi):
    @extend_schema(request=RunSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        given = self.validated(RunSerializer)
        draft = draft_or_404(self.access, given["draft"]) if "draft" in given else None
        try:
            options = Options.from_dict((draft.options if draft else {}) | given["options"])
        except (TypeError, ValueError) as error:
            raise serializers.ValidationError({"options": str(error)}) from error
        return accepted(start_solve(self.access, options, draft))


urlpatterns = [api_path("runs/", Runs, "runs")]
