from apps.profiles import collection_job, document_jobs  # noqa: F401
