from apps.assignment import runs
from apps.conferences.access import Access
from chairside._progress import silent
from chairside.matching import Options


def add_demo_part(access: Access) -> None:
    runs.solve(access, Options(), None, job=None, on_progress=silent)
