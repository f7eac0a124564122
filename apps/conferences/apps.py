from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class ConferencesConfig(AppConfig):
    name = "apps.conferences"

    def ready(self) -> None:
        autodiscover_modules("steps")
