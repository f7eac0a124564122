from django.urls import path

from apps.conferences.access import chair_path, member_path
from apps.exchange import backup_views, export_views, import_views, merge_views, partial_views

app_name = "exchange"
urlpatterns = [
    chair_path("import/", import_views.upload, "upload"),
    chair_path("import/<int:import_id>/", import_views.preview, "preview"),
    chair_path("import/<int:import_id>/map/", import_views.map_table, "map"),
    chair_path("import/mappings/<int:mapping_id>/forget/", import_views.forget_mapping, "forget_mapping"),
    chair_path("reviewers/merge/", merge_views.merge, "merge"),
    member_path("downloads/", export_views.downloads, "downloads"),
    member_path("downloads/<slug:name>/<slug:file_format>/", export_views.download_list, "download_list"),
    member_path("drafts/<int:draft_id>/export/", export_views.export, "export"),
    member_path("drafts/<int:draft_id>/export/download/", export_views.download, "download"),
    member_path("drafts/<int:draft_id>/export/workbook/", export_views.workbook, "workbook"),
    member_path("drafts/<int:draft_id>/partial/", partial_views.download, "write_partial"),
    member_path("drafts/partial/", partial_views.upload, "read_partial"),
    chair_path("settings/backup/", backup_views.back_up, "back_up"),
    chair_path("settings/backup/download/", backup_views.download, "download_backup"),
    path("restore/", backup_views.restore, name="restore"),
]
