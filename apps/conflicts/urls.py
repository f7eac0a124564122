from apps.conferences.access import chair_path, member_path
from apps.conflicts import views

app_name = "conflicts"
urlpatterns = [
    member_path("conflicts/", views.conflict_list, "list"),
    member_path("conflicts/decide/", views.decide, "decide"),
    member_path("conflicts/detect/", views.run, "detect"),
    member_path("conflicts/add/", views.add, "add"),
    chair_path("conflicts/rules/", views.rules, "rules"),
]
