from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from apps.assignment.selectors import drafts_of
from apps.conferences.access import Access


def drafts(request: HttpRequest, access: Access) -> HttpResponse:
    listed = drafts_of(access).select_related("parent", "created_by")
    return render(request, "assignment/drafts.html", {"drafts": listed})
