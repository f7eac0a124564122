from apps.profiles import profile_step  # noqa: F401
