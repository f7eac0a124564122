import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import FileResponse, Http404
from django_scopes import scope

from apps.accounts.models import User
from apps.accounts.services import administrator
from apps.conferences.access import Access, Refused
from apps.conferences.models import Conference, Paper
from apps.conferences.services import create_conference
from apps.exchange.backup import name_in_backup, restore_backup, write_backup
from apps.jobs.kinds import Outcome, Work, job_kind
from apps.jobs.models import Job, Queue
from apps.jobs.services import start_job


def backup_path(access: Access) -> Path:
    """Where the latest backup is, for a user who may have it."""
    if not access.sees_everything:
        raise Refused("A backup holds everything, so only a chair without conflicts can have one.")
    return access.conference.folder / "backups" / "latest.zip"


def _upload_path(conference: Conference) -> Path:
    return conference.folder / "backups" / "restoring.zip"


@job_kind("back-up", "Backing up", Queue.SHORT)
def back_up(work: Work) -> Outcome:
    path = backup_path(work.access)
    path.parent.mkdir(parents=True, exist_ok=True)
    work.progress(0.1, "Writing the archive")
    write_backup(work.job.conference, path)
    return Outcome("The backup is ready to download.", work.access.url("exchange:download_backup"))


@job_kind("restore", "Restoring a backup", Queue.SHORT)
def restore(work: Work) -> Outcome:
    conference = work.job.conference
    if not Paper.objects.exists():  # else an interrupted attempt got as far as committing
        work.progress(0.1, "Restoring")
        restore_backup(_upload_path(conference), conference, work.access.user)
    _upload_path(conference).unlink(missing_ok=True)
    message = "Restored. Invite your co-chairs again under Team, and send PC members new links."
    return Outcome(message, conference.get_absolute_url(), opens=True)


def start_backup(access: Access) -> Job:
    backup_path(access)
    return start_job(back_up, access.conference, by=access.user)


def latest_backup(access: Access) -> FileResponse:
    try:
        stream = backup_path(access).open("rb")
    except (Refused, FileNotFoundError):
        raise Http404 from None
    return FileResponse(stream, as_attachment=True, filename=f"{access.conference.slug}.zip")


def require_restorer(user: User) -> None:
    """An archive's rows and file names are taken on trust, so only whoever runs the server may bring one."""
    if user != administrator():
        raise PermissionDenied("Only the first account of this installation can restore a backup.")


def start_restore(archive: IO[bytes], user: User) -> Job:
    require_restorer(user)
    name = name_in_backup(archive)
    archive.seek(0)
    # The copy can take long, and so comes before the transaction.
    with TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        waiting = Path(folder, "archive")
        with waiting.open("wb") as copy:
            shutil.copyfileobj(archive, copy)
        with transaction.atomic():
            conference = create_conference(name=name, by=user)
            _upload_path(conference).parent.mkdir(parents=True)
            shutil.move(waiting, _upload_path(conference))
            with scope(conference=conference):
                return start_job(restore, conference, by=user)
