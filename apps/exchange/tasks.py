import secrets
import shutil
from collections.abc import Sequence
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile

from apps.conferences.access import Access, Refused
from apps.conferences.models import Conference
from apps.conferences.roster import load_roster
from apps.exchange.importing import store
from apps.jobs.kinds import Outcome, Work, job_kind
from apps.jobs.models import Job, Queue
from apps.jobs.services import start_job
from chairside._progress import portion
from chairside._wording import counted
from chairside.formats import read_conference


def _upload_folder(conference: Conference, upload: str) -> Path:
    return conference.folder / "uploads" / upload


@job_kind("import", "Importing files", Queue.SHORT)
def import_files(work: Work) -> Outcome:
    folder = _upload_folder(work.job.conference, work.job.params["upload"])
    if not folder.exists():
        raise Refused("The uploaded files are gone. Upload them again.")
    try:
        reading = read_conference(
            sorted(folder.iterdir()),
            known=load_roster(with_withdrawn=True).conference,
            on_progress=portion(work.progress, 0, 0.6),
        )
        work.progress(0.6, "Storing")
        store(work.access, reading.conference)
    finally:
        shutil.rmtree(folder)
    lines = [f"{file.name}: {file.kind}, {counted(file.rows, 'row')}." for file in reading.files if file.kind]
    return Outcome(" ".join(["Imported.", *lines]), work.job.conference.get_absolute_url(), opens=True)


def start_import(access: Access, files: Sequence[UploadedFile]) -> Job:
    names = [Path(file.name or "upload").name for file in files]
    if len(set(names)) < len(names):
        raise Refused("Two of these files have the same name. Rename one.")
    upload = secrets.token_hex(16)
    folder = _upload_folder(access.conference, upload)
    folder.mkdir(parents=True)
    for name, file in zip(names, files, strict=True):
        with (folder / name).open("wb") as stream:
            stream.writelines(file.chunks())
    return start_job(import_files, access.conference, by=access.user, upload=upload)
