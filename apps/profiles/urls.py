from apps.profiles import profile_views
from apps.profiles.affinity import views as affinity_views
from apps.profiles.citations import views as citation_views

app_name = "profiles"
urlpatterns = [*affinity_views.urlpatterns, *citation_views.urlpatterns, *profile_views.urlpatterns]
