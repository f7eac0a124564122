from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from apps.assignment.edits import Action
from apps.assignment.models import Change, Draft
from apps.assignment.reports import warnings_after
from apps.conferences.access import Access


class DraftSerializer(serializers.ModelSerializer[Draft]):
    class Meta:
        model = Draft
        fields = ["id", "name", "version", "parent", "base_version", "options", "updated_at", "published_at"]
        read_only_fields = fields


class MeasuredDraftSerializer(DraftSerializer):
    metrics = serializers.DictField(read_only=True)

    class Meta(DraftSerializer.Meta):
        fields = [*DraftSerializer.Meta.fields, "metrics"]


class PairSerializer(serializers.Serializer[Any]):
    paper = serializers.CharField()
    reviewer = serializers.CharField()
    assigned = serializers.BooleanField()
    pinned = serializers.BooleanField()
    started = serializers.BooleanField()
    banned = serializers.BooleanField()


class EditSerializer(serializers.Serializer[Any]):
    action = serializers.ChoiceField([action.value for action in Action])
    paper = serializers.CharField()
    reviewer = serializers.CharField()
    other = serializers.CharField(required=False, help_text="For replace: who takes the reviewer's place.")


class VersionSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(
        min_value=0, max_value=2**31 - 1, help_text="The version that you saw."
    )


class EditsSerializer(VersionSerializer):
    edits = serializers.ListField(child=EditSerializer(), min_length=1, max_length=5000)


class ChangedSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField()
    warnings = serializers.ListField(child=serializers.CharField())


def changed(access: Access, draft: Draft, change: Change | None) -> Response:
    draft.refresh_from_db()
    return Response({"version": draft.version, "warnings": warnings_after(access, change) if change else []})
