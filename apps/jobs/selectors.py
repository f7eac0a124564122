from django.db.models import QuerySet

from apps.conferences.access import Access
from apps.jobs.models import Job


def jobs_of(access: Access) -> QuerySet[Job]:
    """A job's messages can name any paper that its starter sees, so they stay with those who see as much."""
    jobs = Job.objects.select_related("created_by").order_by("-pk")
    return jobs if access.sees_everything else jobs.filter(created_by=access.user)
