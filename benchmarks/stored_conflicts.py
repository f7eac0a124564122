"""The web application's detection job on SQLite, which also reads the conference and stores the findings.

python -m benchmarks.stored_conflicts [--papers N] [--reviewers N]
"""

import os
import time
from collections.abc import Callable
from functools import partial

import click
import django

from benchmarks.conflicts import generated_conference


def timed(label: str, work: Callable[[], object]) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    print(f"{label}: {time.perf_counter() - wall:.1f} s ({time.process_time() - cpu:.1f} s CPU)", flush=True)


@click.command()
@click.option("--papers", default=20_000)
@click.option("--reviewers", default=10_000)
def main(papers: int, reviewers: int) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.check_settings"  # a throwaway data folder
    django.setup()
    from django.core.management import call_command
    from django.test import Client
    from django_scopes import scope

    from apps.accounts.models import User
    from apps.conferences.access import access_to
    from apps.conferences.models import Conflict
    from apps.conferences.roster import load_roster
    from apps.conferences.services import create_conference
    from apps.conflicts.detection import run_detection
    from apps.exchange.importing import store

    call_command("migrate", verbosity=0)
    user = User.objects.create(email="chair@example.org", name="Chair")
    conference = create_conference(name="Large", by=user)
    client = Client(SERVER_NAME="localhost")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    with scope(conference=conference):
        access = access_to(conference.slug, user)
        store(access, generated_conference(papers, reviewers))
        timed("first run", lambda: run_detection(conference))
        print(f"{Conflict.objects.count():,} rows")
        timed("second run, with nothing to store", lambda: run_detection(conference))
        timed("loading the conference with its conflicts", load_roster)
        for query in ("", "page=2", "show=possible", "q=1234", "q=wang", "sort=person"):
            url = f"{access.url('conflicts:list')}?{query}"
            timed(f"the list at ?{query}", partial(client.get, url))


if __name__ == "__main__":
    main()
