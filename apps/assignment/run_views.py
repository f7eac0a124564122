from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from apps.assignment.run_form import RunForm
from apps.assignment.selectors import draft_or_404
from apps.assignment.snapshot import snapshot_of
from apps.assignment.tasks import start_solve
from apps.conferences.access import Access
from apps.jobs.views import redirect_to_job
from chairside.matching import Options
from chairside.matching._costs import blend_features


def solve(request: HttpRequest, access: Access, draft_id: int | None = None) -> HttpResponse:
    draft = draft_or_404(access, draft_id) if draft_id else None
    current = Options.from_dict(draft.options) if draft else Options()
    form = RunForm(request.POST or None, current)
    if form.is_valid():
        return redirect_to_job(access, start_solve(access, form.options, draft))
    snapshot = snapshot_of(access)
    context = {
        "form": form,
        "draft": draft,
        "shape": snapshot.conference.shape,
        "signals": list(blend_features(snapshot.signals, current)),
    }
    return render(request, "assignment/solve.html", context)
