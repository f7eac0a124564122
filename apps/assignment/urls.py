from apps.assignment import (
    draft_views,
    edit_views,
    history_views,
    late_views,
    merge_views,
    note_views,
    overview_views,
    paper_views,
    pc_views,
    preview_views,
    reviewer_views,
    run_views,
    why_views,
)
from apps.bidding.visit import pc_path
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
    member_path(f"{_DRAFT}preview/", preview_views.preview, "preview"),
    member_path(f"{_DRAFT}bulk/", preview_views.bulk, "bulk"),
    member_path(f"{_DRAFT}reviewers/<int:reviewer_id>/hand-over/", preview_views.hand_over, "hand_over"),
    member_path(
        f"{_DRAFT}papers/<int:paper_id>/swap/<int:reviewer_id>/<int:other_id>/", preview_views.swap, "swap"
    ),
    member_path(f"{_DRAFT}papers/<int:paper_id>/notes/", note_views.add, "add_note"),
    member_path(f"{_DRAFT}notes/<int:note_id>/delete/", note_views.delete, "delete_note"),
    # Finding weak spots
    member_path(f"{_DRAFT}overview/", overview_views.overview, "overview"),
    member_path(f"{_DRAFT}queue/", overview_views.queue, "queue"),
    member_path(f"{_DRAFT}queue/<slug:name>/check/", overview_views.check, "check"),
    member_path(f"{_DRAFT}similar/", overview_views.similar, "similar"),
    # Working with others
    member_path(f"{_DRAFT}stamp/", draft_views.stamp, "stamp"),
    member_path(f"{_DRAFT}history/", history_views.log, "history"),
    member_path(f"{_DRAFT}restore/<int:version>/", history_views.restore, "restore"),
    member_path(f"{_DRAFT}compare/", history_views.compare, "compare"),
    member_path(f"{_DRAFT}share/", draft_views.share, "share"),
    member_path(f"{_DRAFT}rename/", draft_views.rename, "rename"),
    member_path(f"{_DRAFT}delete/", draft_views.delete, "delete"),
    member_path(f"{_DRAFT}fork/", draft_views.fork_draft, "fork"),
    member_path(f"{_DRAFT}merge/<int:source_id>/", merge_views.merge, "merge"),
    chair_path(f"{_DRAFT}publish/", draft_views.publish, "publish"),
    pc_path("assignment/", pc_views.own_papers, "own_assignment"),
]
