from apps.conferences.access import Access
from apps.conflicts.detection import run_detection
from apps.jobs.kinds import Outcome, Work, job_kind
from apps.jobs.models import Job, Queue
from apps.jobs.services import start_job


@job_kind("detect_conflicts", "Detecting conflicts", Queue.SHORT)
def detect(work: Work) -> Outcome:
    url = work.access.url("conflicts:list")
    run_detection(work.job.conference, work.progress)
    return Outcome("The detected conflicts are up to date.", url, opens=True)


def start_detection(access: Access) -> Job:
    return start_job(detect, access.conference, by=access.user)
