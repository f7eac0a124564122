from apps.conferences.access import chair_path, member_path
from apps.exchange import views

app_name = "exchange"
urlpatterns = [
    chair_path("import/", views.upload, "upload"),
    member_path("drafts/<int:draft_id>/export/", views.export, "export"),
    member_path("drafts/<int:draft_id>/export/<slug:file_format>/", views.download, "download"),
]
