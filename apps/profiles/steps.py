import apps.profiles.citations.steps  # noqa: F401
from apps.profiles import profile_step  # noqa: F401
from apps.profiles.affinity import steps  # noqa: F401
