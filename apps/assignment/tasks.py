from apps.assignment import runs
from apps.assignment.models import Draft, Run
from apps.assignment.selectors import draft_or_404
from apps.conferences.access import Access
from apps.jobs.kinds import Outcome, Work, job_kind
from apps.jobs.models import Job, Queue
from apps.jobs.services import start_job
from chairside.matching import Options


@job_kind("solve", "Assigning reviewers", Queue.SHORT)
def solve(work: Work) -> Outcome:
    run = Run.objects.filter(job=work.job).first()
    if run is None:
        params = work.job.params
        draft = draft_or_404(work.access, params["draft"]) if params["draft"] else None
        options = Options.from_dict(params["options"])
        run = runs.solve(work.access, options, draft, job=work.job, on_progress=work.progress)
    verdict = f"Solved in {run.seconds:.1f} s, {'and' if run.optimal else 'but not'} proved optimal."
    return Outcome(
        " ".join([verdict, *run.notes]),
        run.draft.get_absolute_url(),
        opens=True,
        result={"draft": run.draft_id, "objective": run.objective, "optimal": run.optimal},
    )


def start_solve(access: Access, options: Options, draft: Draft | None) -> Job:
    return start_job(
        solve, access.conference, by=access.user, options=options.as_dict(), draft=draft and draft.pk
    )
