from apps.conferences.access import chair_path, member_path
from apps.exchange import partial_views, views

app_name = "exchange"
urlpatterns = [
    member_path("drafts/<int:draft_id>/partial/", partial_views.download, "write_partial"),
    member_path("drafts/partial/", partial_views.upload, "read_partial"),
    chair_path("import/", views.upload, "upload"),
    member_path("drafts/<int:draft_id>/export/", views.export, "export"),
    member_path("drafts/<int:draft_id>/export/<slug:file_format>/", views.download, "download"),
]
