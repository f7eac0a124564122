from apps.conferences.access import Access
from apps.jobs.kinds import Outcome, Work, job_kind
from apps.jobs.models import Job, Queue
from apps.jobs.services import start_job
from apps.profiles.citations.search import search_citations


@job_kind("citations", "Finding citations", Queue.LONG)
def find(work: Work) -> Outcome:
    url = work.access.url("profiles:citations")
    search_citations(work.job.conference, work.progress)
    return Outcome("The citations are up to date.", url, opens=True)


def start_citation_search(access: Access) -> Job:
    return start_job(find, access.conference, by=access.user)
