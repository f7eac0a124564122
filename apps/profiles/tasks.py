import apps.profiles.citations.tasks  # noqa: F401
from apps.profiles import collection_job, document_jobs  # noqa: F401
from apps.profiles.affinity import tasks  # noqa: F401
