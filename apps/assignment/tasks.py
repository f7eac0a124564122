from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from apps.assignment import late, runs
from apps.assignment.models import Draft, Run
from apps.assignment.selectors import draft_or_404
from apps.assignment.snapshot import snapshot_of
from apps.conferences.access import Access
from apps.jobs.kinds import Outcome, Work, job_kind
from apps.jobs.models import Job, Queue
from apps.jobs.services import start_job
from chairside import Infeasible
from chairside.matching import Options, Shortage


@job_kind("solve", "Assigning reviewers", Queue.SHORT)
def solve(work: Work) -> Outcome:
    run = Run.objects.filter(job=work.job).first()
    if run is None:
        params = work.job.params
        draft = draft_or_404(work.access, params["draft"]) if params["draft"] else None
        options = Options.from_dict(params["options"])
        with _explaining_failure(work):
            run = runs.solve(
                work.access, options, draft, only=params.get("only"), job=work.job, on_progress=work.progress
            )
    verdict = f"Solved in {run.seconds:.1f} s, {'and' if run.optimal else 'but not'} proved optimal."
    needs_reading = not run.optimal or any(
        run.details.get(key) for key in ("unfilled", "rebalanced", "fairness")
    )
    return Outcome(
        verdict if needs_reading else " ".join([verdict, *run.notes]),
        work.access.url("assignment:run", run.draft_id, run.pk)
        if needs_reading
        else run.draft.get_absolute_url(),
        opens=True,
        result={"draft": run.draft_id, "run": run.pk, "objective": run.objective, "optimal": run.optimal},
    )


@job_kind("late_changes", "Planning late changes", Queue.SHORT)
def plan_late_changes(work: Work) -> Outcome:
    params = work.job.params
    draft, events = draft_or_404(work.access, params["draft"]), late.Events(**params["events"])
    with _explaining_failure(work):
        planned = late.plan(work.access, draft, events, partial=params["partial"], on_progress=work.progress)
    return Outcome(
        "The plan is ready. Nothing is saved until you apply it.",
        work.access.url("assignment:late_plan", draft.pk, work.job.pk),
        opens=True,
        result=planned,
    )


@contextmanager
def _explaining_failure(work: Work) -> Iterator[None]:
    """The job still fails, but it leads to a page with those at fault and the ways out."""
    roster = snapshot_of(work.access).roster
    try:
        yield
    except Infeasible as failure:
        found = {
            "papers": roster.paper_ids[failure.papers].tolist(),
            "reviewers": roster.reviewer_ids[failure.reviewers].tolist(),
            "can_be_partial": isinstance(failure, Shortage),
        }
        url = work.access.url("assignment:infeasible", work.job.pk)
        Job.objects.filter(pk=work.job.pk).update(result=found, result_url=url)
        raise


def start_solve(access: Access, options: Options, draft: Draft | None, only: list[int] | None = None) -> Job:
    return start_job(
        solve,
        access.conference,
        by=access.user,
        options=options.as_dict(),
        draft=draft and draft.pk,
        only=only,
    )


def start_planning(access: Access, draft: Draft, events: late.Events) -> Job:
    return start_job(
        plan_late_changes,
        access.conference,
        by=access.user,
        draft=draft.pk,
        events=asdict(events),
        partial=bool(draft.options.get("partial")),
    )


def start_partial(access: Access, failed: Job) -> Job:
    """The same work again, leaving unmet what cannot be met."""
    params = failed.params
    if failed.kind == solve.name:
        options = params["options"] | {"partial": True}
        return start_job(solve, access.conference, by=access.user, **params | {"options": options})
    return start_job(plan_late_changes, access.conference, by=access.user, **params | {"partial": True})
