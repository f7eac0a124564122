"""Describes a reading and its plan for the chair. Papers hidden from them are in no count and no list."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from apps.conferences.access import blocking_conflicts
from apps.conferences.bulk import read_integers
from apps.exchange.entries import Entry
from apps.exchange.plan import Plan
from chairside import Fault, Pairs
from chairside._wording import counted
from chairside.formats._builder import UnknownId
from chairside.formats._reading import Inspection

_MOST_LISTED = 100


def describe(found: Inspection, plan: Plan | None) -> dict[str, Any]:
    faults = found.faults + [Fault(cause) for cause in (plan.faults if plan else ())]
    usable = plan if not faults else None
    return {
        "files": [
            asdict(file) | {"faulty": any(f.file == file.name for f in faults)} for file in found.files
        ],
        "faults": [asdict(fault) for fault in faults],
        "has_unknown_ids": any(isinstance(fault, UnknownId) for fault in faults),
        "notes": [asdict(note) for note in found.notes],
        "samples": {name: asdict(sample) for name, sample in found.samples.items()},
        "changes": _changes(usable) if usable else [],
        "kept": _kept(usable) if usable else [],
        "unlisted_papers": _line("unlisted", "paper", usable.unlisted_papers) if usable else None,
        "dropped_bids": len(usable.dropped_bid_ids) if usable else 0,
    }


def without_details(preview: dict[str, Any]) -> dict[str, Any]:
    """What stays once the files are imported and gone: no names, which a later conflict might hide."""
    lines = {part: [line | {"items": []} for line in preview[part]] for part in ("changes", "kept")}
    return preview | lines | {"samples": {}, "notes": [], "unlisted_papers": None}


def _line(verb: str, noun: str, items: Sequence[str] | int, remark: str = "") -> dict[str, Any]:
    count, shown = (items, []) if isinstance(items, int) else (len(items), list(items[:_MOST_LISTED]))
    return {
        "verb": verb,
        "noun": noun,
        "what": counted(count, noun),
        "count": count,
        "items": shown,
        "remark": remark,
    }


def _short(value: Any) -> str:
    if isinstance(value, list):
        value = "; ".join(
            item.get("name") or item.get("email", "") if isinstance(item, dict) else item for item in value
        )
    text = "" if value is None else " ".join(str(value).split())
    return f"“{text[:70]}…”" if len(text) > 70 else f"“{text}”" if text else "nothing"


def _label(entry: Entry) -> str:
    values = entry.before | entry.changes
    name = values.get("title") or values.get("name")
    return f"{entry.key} {_short(name)}" if name else entry.key


def _differences(entries: Iterable[Entry]) -> list[str]:
    lines = []
    for entry in entries:
        parts = [
            f"{name.replace('_', ' ')} from {_short(entry.before[name])} to {_short(value)}"
            for name, value in entry.changes.items()
            if entry.before and name != "withdrawn"
        ]
        if entry.before and entry.emails:
            parts.append(f"addresses to {_short(entry.emails)}")
        if parts:
            lines.append(f"{entry.key}: {', '.join(parts)}")
    return lines


def _shown(plan: Plan) -> Any:
    return ~np.isin(plan.paper_ids, list(plan.stored.hidden))


def _count(plan: Plan, pairs: Pairs) -> int:
    return int(_shown(plan)[pairs.papers].sum())


def _changes(plan: Plan) -> list[dict[str, Any]]:
    shown = _shown(plan)
    papers = [entry for entry, visible in zip(plan.papers, shown, strict=True) if visible]
    withdrawn = [entry for entry in papers if entry.changes.get("withdrawn")]
    restored = [entry for entry in papers if entry.pk and entry.changes.get("withdrawn") is False]
    lines = [
        _line("Add", "paper", [_label(e) for e in papers if not e.pk and not e.changes["withdrawn"]]),
        _line("Change", "paper", _differences(papers)),
        _line("Withdraw", "paper", list(map(_label, withdrawn)), "Withdrawn papers leave every assignment."),
        _line("Bring back", "paper", list(map(_label, restored))),
        _line("Add", "reviewer", [_label(entry) for entry in plan.people if not entry.before]),
        _line("Change", "reviewer", _differences(plan.people)),
        _line("Add", "bid", _count(plan, plan.bids) - _count(plan, plan.changed_bids)),
        _line("Change", "bid", _count(plan, plan.changed_bids)),
        _line("Add", "conflict", _count(plan, plan.conflicts)),
        _line("Add", "citation", _count(plan, plan.citations)),
        _line("Add", "publication", len(plan.publications)),
        _line("Store", "review", sum(bool(shown[review.paper]) for review in plan.reviews)),
        _line("Store", "PDF", int(shown[plan.pdfs].sum())),
        _line(
            "Use", "matrix of scores", int(bool(plan.scores)), "Assignments will take it for the affinities."
        ),
        _assignment(plan),
    ]
    return [line for line in lines if line["count"]]


def _assignment(plan: Plan) -> dict[str, Any]:
    pairs, remark = Pairs.of(plan.assignment), "Other drafts stay as they are."
    if len(pairs):
        stored = Pairs(*read_integers(blocking_conflicts(), "paper", "person"))
        barred = stored.contains(plan.paper_ids[pairs.papers], plan.person_ids[pairs.reviewers])
        barred |= plan.read.authorships().contains(pairs.papers, pairs.reviewers)
        barred |= plan.conflicts.contains(pairs.papers, pairs.reviewers)
        if count := _count(plan, pairs.where(barred)):
            remark += f" It leaves out {counted(count, 'pair')} with a conflict."
        pairs = pairs.where(~barred)
    return _line("Make a draft of", "assigned pair", _count(plan, pairs), remark)


def _kept(plan: Plan) -> list[dict[str, Any]]:
    entries = [entry for entry in plan.papers if entry.pk not in plan.stored.hidden] + plan.people
    edits = [
        f"{entry.key}: {name.replace('_', ' ')} stays {_short(entry.before[name])}"
        for entry in entries
        for name in entry.kept
    ]
    lines = [
        _line("Keep", "value", edits, "Edited here, while the files now say something else."),
        _line(
            "Keep",
            "bid",
            _count(plan, plan.overruled_bids),
            "Entered here, while the files say something else.",
        ),
    ]
    return [line for line in lines if line["count"]]
