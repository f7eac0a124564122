from apps.assignment import draft_views, edit_views, paper_views, reviewer_views, run_views
from apps.conferences.access import member_path

_DRAFT = "drafts/<int:draft_id>/"

app_name = "assignment"
urlpatterns = [
    member_path("drafts/solve/", run_views.solve, "solve"),
    member_path(f"{_DRAFT}solve/", run_views.solve, "solve_again"),
    # Reading and editing
    member_path("drafts/", draft_views.drafts, "drafts"),
    member_path(_DRAFT, paper_views.papers, "papers"),
    member_path(f"{_DRAFT}papers/<int:paper_id>/", paper_views.paper, "paper"),
    member_path(f"{_DRAFT}reviewers/", reviewer_views.reviewers, "reviewers"),
    member_path(f"{_DRAFT}reviewers/<int:reviewer_id>/", reviewer_views.reviewer, "reviewer"),
    member_path(f"{_DRAFT}edit/", edit_views.edit, "edit"),
    member_path(f"{_DRAFT}undo/<int:version>/", edit_views.undo, "undo"),
]
