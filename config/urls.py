from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from config.app_modules import app_modules

_api = [
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    *(route for module in app_modules("api") for route in module.urlpatterns),
]

urlpatterns = [
    *(path("", include(module)) for module in app_modules("urls")),
    path("api/v1/", include((_api, "api"))),
]
