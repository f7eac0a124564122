from apps.profiles import profile_api

urlpatterns = [*profile_api.urlpatterns]
