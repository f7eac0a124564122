from apps.conferences.access import chair_path
from apps.learning import views

app_name = "learning"
urlpatterns = [
    chair_path("weights/", views.overview, "overview"),
    chair_path("weights/<int:weights_id>/download/", views.download, "download"),
    chair_path("weights/<int:weights_id>/delete/", views.delete_weights, "delete_weights"),
    chair_path("weights/trainings/<int:training_id>/", views.training, "training"),
    chair_path("weights/trainings/<int:training_id>/delete/", views.delete_training, "delete_training"),
]
