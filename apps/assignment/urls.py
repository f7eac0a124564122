from apps.assignment import (
    draft_views,
    edit_views,
    late_views,
    paper_views,
    reviewer_views,
    run_views,
    why_views,
)
from apps.conferences.access import chair_path, member_path

_DRAFT = "drafts/<int:draft_id>/"

app_name = "assignment"
urlpatterns = [
    member_path("drafts/solve/", run_views.solve, "solve"),
    member_path(f"{_DRAFT}solve/", run_views.solve, "solve_again"),
    member_path("drafts/solve/<int:job_id>/", run_views.infeasible, "infeasible"),
    member_path(f"{_DRAFT}solves/", run_views.report, "last_run"),
    member_path(f"{_DRAFT}solves/<int:run_id>/", run_views.report, "run"),
    member_path(f"{_DRAFT}papers/<int:paper_id>/why/<int:reviewer_id>/", why_views.pair, "why"),
    chair_path(f"{_DRAFT}late/", late_views.events, "late"),
    chair_path(f"{_DRAFT}late/<int:job_id>/", late_views.plan, "late_plan"),
    # Reading and editing
    member_path("drafts/", draft_views.drafts, "drafts"),
    member_path(_DRAFT, paper_views.papers, "papers"),
    member_path(f"{_DRAFT}papers/<int:paper_id>/", paper_views.paper, "paper"),
    member_path(f"{_DRAFT}reviewers/", reviewer_views.reviewers, "reviewers"),
    member_path(f"{_DRAFT}reviewers/<int:reviewer_id>/", reviewer_views.reviewer, "reviewer"),
    member_path(f"{_DRAFT}edit/", edit_views.edit, "edit"),
    member_path(f"{_DRAFT}undo/<int:version>/", edit_views.undo, "undo"),
]
