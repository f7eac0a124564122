from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from apps.assignment.board import board_of
from apps.assignment.models import Draft
from apps.conferences.access import Access, Refused
from chairside.formats import write_assignment

_FILE_TYPES = {"csv": ("csv", "text/csv; charset=utf-8"), "cmt": ("xml", "application/xml")}


def assignment_file(access: Access, draft: Draft, file_format: str) -> HttpResponse:
    board = board_of(access, draft)
    if len(board.conflicted):
        raise Refused("This draft holds conflicted pairs. Remove them, or solve again, before exporting.")
    content = write_assignment(board.conference, board.assigned_pairs(), file_format)
    suffix, content_type = _FILE_TYPES[file_format]
    name = f"assignment-{slugify(draft.name)}.{suffix}"
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})
