from apps.profiles import profile_api
from apps.profiles.affinity import api as affinity_api
from apps.profiles.citations import api as citation_api

urlpatterns = [*affinity_api.urlpatterns, *citation_api.urlpatterns, *profile_api.urlpatterns]
