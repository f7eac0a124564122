from apps.bidding import formula_views, pc_views, views
from apps.bidding.visit import pc_path
from apps.conferences.access import chair_path, member_path

_REVIEWER = "bids/reviewers/<int:reviewer_id>/"

app_name = "bidding"
urlpatterns = [
    member_path("bids/", views.overview, "overview"),
    member_path("bids/reviewers/", views.reviewers, "reviewers"),
    member_path("bids/papers/", views.papers, "papers"),
    chair_path(f"{_REVIEWER}open/", views.act_for, "act_for"),
    chair_path(f"{_REVIEWER}load/<int:most>/", views.answer_load, "answer_load"),
    chair_path(f"{_REVIEWER}revoke/", views.revoke, "revoke"),
    chair_path("bids/invite/", views.invite, "invite"),
    chair_path("bids/invite/links/", views.download_links, "download_links"),
    chair_path("bids/invite/revoke/", views.revoke, "revoke_all"),
    chair_path("bids/invite/<int:mailing_id>/resume/", views.resume_mailing, "resume_mailing"),
    chair_path("bids/initialise/", formula_views.initialise, "initialise"),
    chair_path("bids/initialise/withdraw/", formula_views.withdraw, "withdraw"),
    chair_path("bids/accuracy/", formula_views.accuracy, "accuracy"),
    chair_path("bids/suspicious/", formula_views.suspicious, "suspicious"),
    pc_path("", pc_views.papers, "pc_papers"),
    pc_path("looked/", pc_views.looked, "pc_looked"),
    pc_path("bid/<int:paper_id>/", pc_views.bid, "pc_bid"),
    pc_path("confirm/", pc_views.confirm_rest, "pc_confirm_rest"),
    pc_path("all/", pc_views.bid_on_all, "pc_bid_on_all"),
    pc_path("preferences/", pc_views.preferences, "pc_preferences"),
    pc_path("publications/", pc_views.profile, "pc_profile"),
]
