from apps.profiles import profile_views

app_name = "profiles"
urlpatterns = [*profile_views.urlpatterns]
