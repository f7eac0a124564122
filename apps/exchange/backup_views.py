from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts.views import signed_in_user
from apps.conferences.access import Access, Refused
from apps.exchange import backup_jobs
from apps.jobs.views import redirect_to_job
from chairside import InputError


@require_POST
def back_up(request: HttpRequest, access: Access) -> HttpResponse:
    try:
        return redirect_to_job(access, backup_jobs.start_backup(access))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(access.url("conferences:settings"))


def download(request: HttpRequest, access: Access) -> FileResponse:
    return backup_jobs.latest_backup(access)


@login_required
def restore(request: HttpRequest) -> HttpResponse:
    backup_jobs.require_restorer(signed_in_user(request))
    if isinstance(file := request.FILES.get("file"), UploadedFile):
        try:
            job = backup_jobs.start_restore(file, signed_in_user(request))
            return redirect("jobs:job", job.conference.slug, job.pk)
        except InputError as error:
            messages.error(request, str(error))
    return render(request, "exchange/restore.html")
