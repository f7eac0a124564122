from apps.conferences.access import Access
from apps.learning.tasks import start_training


def add_demo_part(access: Access) -> None:
    """Left to the worker, so that the demo opens without waiting for it."""
    start_training(access, [{"slug": access.conference.slug}])
