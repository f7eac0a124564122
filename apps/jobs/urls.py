from apps.conferences.access import member_path
from apps.jobs import views

app_name = "jobs"
urlpatterns = [
    member_path("jobs/", views.job_list, "list"),
    member_path("jobs/<int:job_id>/", views.job_page, "job"),
    member_path("jobs/<int:job_id>/cancel/", views.cancel, "cancel"),
]
