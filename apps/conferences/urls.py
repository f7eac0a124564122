from django.urls import path

from apps.conferences import team_views, views
from apps.conferences.access import chair_path, member_path

app_name = "conferences"
urlpatterns = [
    path("", views.conference_list, name="list"),
    path("join/<slug:token>/", team_views.join, name="join"),
    member_path("", views.home, "home"),
    member_path("papers/", views.papers, "papers"),
    member_path("papers/<int:paper_id>/conflict/", views.declare_own_conflict, "declare_own_conflict"),
    member_path("reviewers/", views.reviewers, "reviewers"),
    chair_path("reviewers/<int:reviewer_id>/load/", views.reviewer_loads, "reviewer_loads"),
    chair_path("settings/", views.conference_settings, "settings"),
    chair_path("settings/delete/", views.delete, "delete"),
    member_path("team/", team_views.team, "team"),
    member_path("team/address/", team_views.add_address, "add_address"),
    chair_path("team/<int:membership_id>/remove/", team_views.remove_member, "remove_member"),
    chair_path(
        "team/invitations/<int:invitation_id>/revoke/", team_views.revoke_invitation, "revoke_invitation"
    ),
]
