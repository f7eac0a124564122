from apps.calibration import views
from apps.conferences.access import chair_path, member_path

app_name = "calibration"
urlpatterns = [
    member_path("calibration/", views.papers, "papers"),
    member_path("calibration/setup/", views.setup, "setup"),
    member_path("calibration/papers/<int:paper_id>/", views.paper, "paper"),
    member_path("calibration/papers.csv", views.download_papers, "download_papers"),
    member_path("calibration/reviewers/", views.reviewers, "reviewers"),
    member_path("calibration/reviewers/<int:reviewer_id>/", views.reviewer, "reviewer"),
    member_path("calibration/reviewers.csv", views.download_reviewers, "download_reviewers"),
    chair_path("calibration/extra-reviews/", views.extra_reviews, "extra_reviews"),
]
