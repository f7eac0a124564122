from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from django.conf import settings


def app_modules(name: str) -> list[ModuleType]:
    """The module of this name in each of Chairside's apps that has one, in the apps' order."""
    return [import_module(f"{app}.{name}") for app in settings.CHAIRSIDE_APPS if find_spec(f"{app}.{name}")]
