from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts.services import administrator
from apps.accounts.views import signed_in_user
from apps.conferences.access import Access, Refused
from apps.exchange import backup_jobs
from apps.jobs.services import start_job
from apps.jobs.views import redirect_to_job
from chairside import InputError


@require_POST
def back_up(request: HttpRequest, access: Access) -> HttpResponse:
    return redirect_to_job(access, start_job(backup_jobs.back_up, access.conference, by=access.user))


def download(request: HttpRequest, access: Access) -> FileResponse:
    try:
        stream = backup_jobs.backup_path(access).open("rb")
    except (Refused, FileNotFoundError):
        raise Http404 from None
    return FileResponse(stream, as_attachment=True, filename=f"{access.conference.slug}.zip")


@login_required
def restore(request: HttpRequest) -> HttpResponse:
    # An archive's rows and file names are taken on trust, so only someone who runs the server may bring one.
    if request.user != administrator():
        raise PermissionDenied
    if isinstance(file := request.FILES.get("file"), UploadedFile):
        try:
            job = backup_jobs.start_restore(file, signed_in_user(request))
            return redirect("jobs:job", job.conference.slug, job.pk)
        except InputError as error:
            messages.error(request, str(error))
    return render(request, "exchange/restore.html")
