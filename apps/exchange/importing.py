"""Writes a plan to the database, as one unit."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.db import transaction
from django.utils import timezone

import chairside
from apps.assignment.drafts import create_draft
from apps.bidding.models import Bid, Origin
from apps.calibration.models import Review
from apps.conferences.access import Access, Refused
from apps.conferences.models import Address, Conference, Conflict, Paper, Person
from apps.conferences.pdfs import pdf_path
from apps.conferences.services import record_authorships
from apps.exchange.entries import Entry, Stored, withdrawal
from apps.exchange.models import Import, LastImported
from apps.exchange.plan import Plan
from apps.exchange.staging import Staging
from apps.profiles.models import Citation, Publication, Signal
from apps.profiles.signal_files import delete_signal_files, label_signal, write_signal
from chairside import Pairs, Progress
from chairside._progress import silent

_PAIR = ["paper", "reviewer"]
_UPDATE_PAIR = "ON CONFLICT (paper_id, reviewer_id) DO UPDATE SET"


class Overtaken(Refused):
    """Another import was applied after this one was planned."""


def applied_count() -> int:
    return Import.objects.exclude(applied_at=None).count()


def store(access: Access, read: chairside.Conference) -> None:
    """Merge in a conference that did not come by upload."""
    plan = Plan(Stored(access), read)
    if plan.faults:
        raise Refused("\n".join(plan.faults))
    access.conference.folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=access.conference.folder) as waiting:
        apply(plan, Path(waiting))
        release_pdfs(access.conference, Path(waiting))


def apply(
    plan: Plan,
    pdf_folder: Path,
    record: Import | None = None,
    *,
    withdraw_unlisted: bool = False,
    drop_bids: bool = False,
    on_progress: Progress = silent,
) -> None:
    """All or nothing. New PDFs wait in `pdf_folder` for `release_pdfs`, which is safe to repeat."""
    access, conference = plan.stored.access, plan.stored.access.conference
    papers = plan.papers + [withdrawal(plan.stored, key) for key in plan.unlisted_papers if withdraw_unlisted]
    _write_pdfs(plan, pdf_folder, on_progress)
    signal = write_signal(conference, plan.scores) if plan.scores else None
    try:
        with Staging(conference) as staging:
            on_progress(0.5, "Preparing the rows")
            _stage_entries(staging, Paper, LastImported.PAPER, papers)
            _stage_entries(staging, Person, LastImported.PERSON, plan.people)
            entries = staging.take()
            _stage_links(staging, plan)
            if drop_bids:
                staging.stage_deletion(Bid, plan.dropped_bid_ids, origin=Origin.IMPORTED.value)
            links, states = staging.take(), plan.assignment
            on_progress(0.8, "Storing")
            with transaction.atomic():
                if record:
                    _claim(record)
                staging.run(entries)
                paper_ids, person_ids = _ids(staging, Paper, plan.papers), _ids(staging, Person, plan.people)
                staging.run(links)
                if signal:
                    label_signal(conference, signal[0], paper_ids, person_ids)
                    Signal.objects.create(
                        conference=conference, source=Signal.IMPORTED, name=signal[0], fingerprint=signal[1]
                    )
                if entries or links or signal:
                    record_authorships(conference)
                if states:
                    by_ids = {(paper_ids[p], person_ids[r]): state for (p, r), state in states.items()}
                    draft = create_draft(access, "Imported assignment", by_ids, action="import")
                    if record:
                        record.draft, record.assignment_digest = draft, plan.assignment_digest
                if record:
                    record.applied_at = timezone.now()
                    record.save()
    except BaseException:
        if signal:
            delete_signal_files(conference, signal[0])
        raise


def hold_imports() -> set[int]:
    """Keep other imports and merges waiting until the transaction ends. Returns the ids of all imports."""
    return set(Import.objects.select_for_update().order_by("pk").values_list("pk", flat=True))


def _claim(record: Import) -> None:
    if record.pk not in hold_imports():
        raise Refused("This upload was discarded.")
    if applied_count() != record.basis:
        raise Overtaken("Another import was applied meanwhile.")


def _ids(staging: Staging, model: type[Paper] | type[Person], entries: Sequence[Entry]) -> list[int]:
    by_key = dict(model.objects.values_list("key", "pk"))
    if any(entry.key not in by_key for entry in entries):
        raise Overtaken("Two people were merged meanwhile.")
    ids = [by_key[entry.key] for entry in entries]
    staging.name_ids(model, ids)
    return ids


def _stage_entries(
    staging: Staging, model: type[Paper] | type[Person], kind: str, entries: Sequence[Entry]
) -> None:
    if new := [entry for entry in entries if not entry.pk]:
        names = list(new[0].changes)
        staging.stage(model, ["key", *names], ([entry.key, *map(entry.changes.get, names)] for entry in new))
    staging.stage_updates(model, {entry.pk: entry.changes for entry in entries if entry.pk and entry.changes})
    remembered = {entry.key: entry.last_imported for entry in entries if entry.last_imported}
    staging.stage(
        LastImported,
        ["key", "values"],
        remembered.items(),
        same={"kind": kind},
        on_conflict='ON CONFLICT (conference_id, kind, key) DO UPDATE SET "values" = excluded."values"',
    )


def _rows(pairs: Pairs) -> Iterator[tuple[int, int, Any]]:
    return zip(pairs.papers.tolist(), pairs.reviewers.tolist(), pairs.values.tolist(), strict=True)


def _stage_links(staging: Staging, plan: Plan) -> None:
    staging.stage(
        Address,
        ["person", "email", "rank"],
        (
            (at, email, rank)
            for at, entry in enumerate(plan.people)
            for rank, email in enumerate(entry.emails or ())
        ),
        on_conflict="ON CONFLICT (conference_id, email) DO UPDATE SET rank = excluded.rank",
    )
    staging.stage(
        Bid,
        [*_PAIR, "level"],
        _rows(plan.bids),
        same={"origin": Origin.IMPORTED.value},
        # A reviewer may have entered a bid of their own since the plan was made.
        on_conflict=f"{_UPDATE_PAIR} level = excluded.level "
        f"WHERE {Bid._meta.db_table}.origin = excluded.origin",
    )
    skip = "ON CONFLICT DO NOTHING"
    staging.stage(
        Conflict,
        ["paper", "person", "reason"],
        _rows(plan.conflicts),
        same={"kind": Conflict.IMPORTED},
        on_conflict=skip,
    )
    staging.stage(Citation, [*_PAIR, "strength"], _rows(plan.citations), on_conflict=skip)
    staging.stage(
        Review,
        [*_PAIR, "score", "confidence", "answers"],
        ((r.paper, r.reviewer, r.score, r.confidence, dict(r.answers)) for r in plan.reviews),
        on_conflict=f"{_UPDATE_PAIR} score = excluded.score, "
        "confidence = excluded.confidence, answers = excluded.answers",
    )
    fields = ["reviewer", "title", "abstract", "year", "authors", "full_text"]
    staging.stage(
        Publication, fields, ([getattr(each, name) for name in fields] for each in plan.publications)
    )


def _write_pdfs(plan: Plan, folder: Path, on_progress: Progress) -> None:
    conference = plan.stored.access.conference
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for done, at in enumerate(plan.pdfs):
        on_progress(0.5 * done / len(plan.pdfs), "Unpacking the PDFs")
        path = pdf_path(conference, plan.papers[at].key)
        (folder / path.name).write_bytes(plan.read.pdf(at) or b"")
        plan.papers[at].changes["file"] = path.relative_to(conference.folder).as_posix()


def release_pdfs(conference: Conference, folder: Path) -> None:
    for path in list(folder.glob("*.pdf")):
        target = pdf_path(conference, "").with_name(path.name)
        target.parent.mkdir(exist_ok=True)
        path.replace(target)
