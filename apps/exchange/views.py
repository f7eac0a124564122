from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from apps.assignment.board import board_of
from apps.assignment.pages import render_draft
from apps.assignment.selectors import draft_or_404
from apps.conferences.access import Access, Refused
from apps.exchange.exporting import assignment_file
from apps.exchange.tasks import start_import
from apps.jobs.views import redirect_to_job
from chairside import ChairsideError


def upload(request: HttpRequest, access: Access) -> HttpResponse:
    if files := request.FILES.getlist("files"):
        try:
            return redirect_to_job(access, start_import(access, files))
        except Refused as refusal:
            messages.error(request, str(refusal))
    return render(request, "exchange/upload.html")


def export(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    return render_draft(
        request, access, draft, board_of(access, draft), "exchange/export.html", {"tab": "export"}
    )


def download(request: HttpRequest, access: Access, draft_id: int, file_format: str) -> HttpResponse:
    try:
        return assignment_file(access, draft_or_404(access, draft_id), file_format)
    except ChairsideError as error:
        messages.error(request, str(error))
        return redirect(access.url("exchange:export", draft_id))
