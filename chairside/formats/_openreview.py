"""OpenReview: the matcher's files, expertise data sets, notes and edges."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from chairside._conference import AUTHOR_REASON, Author, Bid, Role
from chairside._wording import counted, listed
from chairside.formats import _cells as cells
from chairside.formats import _json
from chairside.formats._builder import Builder
from chairside.formats._files import InputFile, name_words
from chairside.formats._layout import Layout, Source, Stage, each, never, passed_over
from chairside.formats._table import Place, Record, Table, need

_BID_LABELS: dict[str, int] = {
    "very high": Bid.EAGER,
    "high": Bid.WILLING,
    "neutral": Bid.IN_A_PINCH,
    "low": Bid.UNWILLING,
    "very low": Bid.UNWILLING,
    "conflict": cells.CONFLICT,
    "i want to review": Bid.EAGER,
    "i can review": Bid.WILLING,
    "i can probably review but am not an expert": Bid.IN_A_PINCH,
    "i cannot review": Bid.UNWILLING,
    "no bid": cells.bid(""),
}
_BID_WEIGHTS = {1: "very high", 0.5: "high", 0: "neutral", -0.5: "low", -1: "very low"}


def _bid(cell: str) -> int:
    label = _BID_WEIGHTS.get(cells.number(cell) or 0, "") if cells.is_number(cell) else cells.words(cell)
    if label not in _BID_LABELS:
        raise ValueError("is not one of: Very High, High, Neutral, Low, Very Low, Conflict")
    return _BID_LABELS[label]


def _profile(cell: str) -> str:
    """A profile id or an address, in its own letter case."""
    return cells.text(cell) if "@" in cells.identifier(cell) else cells.identifier(cell)


def _reviewer(builder: Builder, profile: str, place: Place, role: Role | None = None) -> int:
    key = profile.lower() if "@" in profile else profile
    if (at := builder.reviewers.positions.get(key)) is None:
        name = re.sub(r"^~|\d+$", "", profile).replace("_", " ") if profile.startswith("~") else ""
        at = builder.reviewers.mention(key, place, may_add=True, openreview_id=profile, name=name)
    if role:
        builder.reviewers.update(at, place, role=role)
    return at


def _pair(builder: Builder, record: Record, place: Place, role: Role | None = None) -> tuple[int, int]:
    paper = builder.papers.mention(record["paper"], place, may_add=True)
    return paper, _reviewer(builder, record["reviewer"], place, role)


def json_source(file: InputFile, entries: _json.Entries) -> Source | None:
    first = entries[0][1] if entries else {}
    if not isinstance(first, dict):
        return None
    if len(entries) == 1:
        inner = first.get("edges", first.get("notes"))
        if isinstance(inner, list):
            return json_source(file, list(enumerate(inner, start=1)))
        if first and all(isinstance(note, dict) and "content" in note for note in first.values()):
            return json_source(file, list(enumerate(({"id": key} | first[key] for key in first), start=1)))
        if any(first.values()) and all(_is_panel(panel) for panel in first.values()):
            if "alternate" in name_words(file.path.stem):
                return passed_over(file.name)
            pairs = [{"paper": paper} | seat for paper, panel in first.items() for seat in panel]
            return _source(file, "assignment", Stage.LINKS, list(enumerate(pairs, start=1)), _add_matched)
    if "head" in first and "tail" in first:
        return Source(file.name, "OpenReview edges", Stage.LINKS, partial(_read_edges, file, entries))
    if is_archive(file) and ("content" in first or not entries):
        return Source(
            file.name, "OpenReview publications", Stage.DETAILS, partial(_read_archive, file, entries)
        )
    if "content" in first and "id" in first:
        return _source(file, "submissions", Stage.LISTS, entries, _add_note)
    return None


def is_archive(file: InputFile) -> bool:
    named_for_a_person = file.path.stem.startswith("~") or "@" in file.path.stem
    return file.suffix == ".jsonl" and (named_for_a_person or file.path.parent.name == "archives")


def _is_panel(panel: object) -> bool:
    return isinstance(panel, list) and all(isinstance(seat, dict) and "user" in seat for seat in panel)


def _source(
    file: InputFile,
    kind: str,
    stage: Stage,
    entries: _json.Entries,
    add: Callable[[Builder, _json.Entry, Place], None],
) -> Source:
    def read(builder: Builder) -> int:
        return _json.read_each(builder, file, entries, partial(add, builder))

    return Source(file.name, f"OpenReview {kind}", stage, read)


def _add_matched(builder: Builder, entry: _json.Entry, place: Place) -> None:
    record = {
        "paper": _json.value_of(entry, "paper", cells.identifier),
        "reviewer": _json.value_of(entry, "user", _profile),
    }
    builder.assignment.add(*_pair(builder, record, place), {}, place)


def _content(note: _json.Entry) -> _json.Entry:
    """A note's fields, without the wrapping of the second API."""
    content = note.get("content")
    if not isinstance(content, dict):
        raise ValueError("content must be an object")
    return {key: value.get("value") if isinstance(value, dict) else value for key, value in content.items()}


def _add_note(builder: Builder, note: _json.Entry, place: Place) -> None:
    content = _content(note)
    fields: Record = {
        key: _json.value_of(content, key, str) for key in ("title", "abstract", "track") if key in content
    }
    if "venueid" in content or note.get("ddate"):
        fields["withdrawn"] = bool(note.get("ddate")) or _json.value_of(
            content, "venueid", cells.is_withdrawn
        )
    names, ids = _json.texts_of(content, "authors"), _json.texts_of(content, "authorids")
    if names or ids:
        names += [""] * (len(ids) - len(names))
        emails = [cells.email(each) if "@" in each else "" for each in ids] + [""] * (len(names) - len(ids))
        fields["authors"] = tuple(
            Author(name=n, email=e) for n, e in zip(names, emails, strict=True) if n or e
        )
    at = builder.papers.define(_json.value_of(note, "id", cells.identifier), place, **fields)
    for key in ("primary_area", "subject_areas"):
        if content.get(key):
            areas = (
                _json.texts_of(content, key)
                if isinstance(content[key], list)
                else [_json.value_of(content, key, str)]
            )
            builder.papers.collect(at, "topics", areas)
    builder.ties += [(at, profile, AUTHOR_REASON, place) for profile in ids if profile.startswith("~")]


def _read_archive(file: InputFile, entries: _json.Entries, builder: Builder) -> int:
    reviewer = _reviewer(builder, file.path.stem, (file.name, None))

    def add(note: _json.Entry, place: Place) -> None:
        content = _content(note)
        if not (title := _json.value_of(content, "title", str)):
            builder.note("left out a publication with no title", *place)
            return
        builder.add_publication(
            reviewer,
            title=title,
            abstract=_json.value_of(content, "abstract", str),
            year=_year(note, content),
            authors=tuple(
                dict.fromkeys(name.replace(";", ",") for name in _json.texts_of(content, "authors") if name)
            ),
        )

    return _json.read_each(builder, file, entries, add)


def _year(note: _json.Entry, content: _json.Entry) -> int | None:
    if re.fullmatch(r"\d{4}", year := str(content.get("year"))):
        return int(year)
    milliseconds = note.get("pdate")
    is_date = isinstance(milliseconds, int) and 0 < milliseconds < 1e13
    return datetime.fromtimestamp(note["pdate"] / 1000, UTC).year if is_date else None


def _read_edges(file: InputFile, entries: _json.Entries, builder: Builder) -> int:
    unused: Counter[str] = Counter()
    proposals: dict[tuple[Role | None, str], list[tuple[int, int, Place]]] = {}
    deployed: set[Role | None] = set()

    def add(edge: _json.Entry, place: Place) -> None:
        group, _, name = _json.value_of(edge, "invitation", str).rpartition("/-/")
        if not name:
            raise ValueError("it has no invitation, which says what an edge means")
        kind, role = name_words(name), Role.SENIOR if re.search("Area_Chair|Senior", group) else None
        read = partial(_json.value_of, edge)
        if edge.get("ddate"):
            unused["deleted"] += 1
        elif kind == "custom max papers":
            at = _reviewer(builder, read("tail", _profile), place, role)
            builder.reviewers.update(at, place, max_load=read("weight", cells.count))
        elif kind == "custom user demands" and not role:
            at = builder.papers.mention(read("head", cells.identifier), place, may_add=True)
            builder.papers.update(at, place, reviews=read("weight", cells.count))
        elif kind not in _PAIR_EDGES or read("head", str).startswith("~"):
            unused[name] += 1
        else:
            ends = {"paper": read("head", cells.identifier), "reviewer": read("tail", _profile)}
            if ends["reviewer"].count("/") > 1 or "@" in ends["paper"]:
                raise ValueError("head must be the paper, and tail the person")
            pair = _pair(builder, ends, place, role)
            if kind == "bid":
                builder.add_bid(*pair, read("label" if edge.get("label") else "weight", _bid), place)
            elif kind == "conflict" and read("weight", cells.number) != 0:
                builder.conflicts.add(*pair, "declared", place)
            elif kind == "affinity score" and (weight := read("weight", cells.number)) is not None:
                builder.scores.add(*pair, weight, place)
            elif kind == "assignment":
                deployed.add(role)
                builder.assignment.add(*pair, {"role": role}, place)
            elif kind == "proposed assignment":
                proposals.setdefault((role, read("label", str)), []).append((*pair, place))

    rows = _json.read_each(builder, file, entries, add)
    for (role, _), pairs in proposals.items():
        runs = [label for other, label in proposals if other == role]
        if role in deployed:
            unused["proposed, beside a deployed assignment"] += len(pairs)
        elif len(runs) > 1:
            raise file.error(f"it has the proposals of several runs ({listed(runs)}); keep one")
        else:
            for paper, reviewer, place in pairs:
                builder.assignment.add(paper, reviewer, {"role": role}, place)
    for name, count in unused.items():
        builder.note(f"left out {counted(count, 'edge')}: {name}", file.name)
    return rows


_PAIR_EDGES = {"bid", "conflict", "affinity score", "assignment", "proposed assignment"}


def _add_score(builder: Builder, record: Record, place: Place) -> None:
    if record["score"] is not None:
        builder.scores.add(*_pair(builder, record, place), record["score"], place)


def _add_bid(builder: Builder, record: Record, place: Place) -> None:
    builder.add_bid(*_pair(builder, record, place), record["bid"], place)


def _constraint(cell: str) -> float | None:
    if (value := cells.number(cell)) not in (-1, 0, 1):
        raise ValueError("is not -1 (conflict), 0 or 1 (forced)")
    return value


def _add_constraint(builder: Builder, record: Record, place: Place) -> None:
    pair = _pair(builder, record, place)
    if record["constraint"] < 0:
        builder.conflicts.add(*pair, "declared", place)
    elif record["constraint"] > 0:
        builder.assignment.add(*pair, {"pinned": True}, place)


def _add_quota(builder: Builder, record: Record, place: Place) -> None:
    builder.reviewers.update(
        _reviewer(builder, record["reviewer"], place), place, max_load=record["max_papers"]
    )


def _add_group(builder: Builder, record: Record, place: Place) -> None:
    builder.reviewers.extend(_reviewer(builder, record["reviewer"], place), "tags", [record["group"]])


def _add_submission(builder: Builder, record: Record, place: Place) -> None:
    builder.papers.define(record.pop("paper"), place, **record)


def _add_publication(builder: Builder, record: Record, place: Place) -> None:
    if record["title"]:
        reviewer = _reviewer(builder, record["reviewer"], place)
        builder.add_publication(reviewer, title=record["title"], abstract=record["abstract"])
    else:
        builder.note("left out a publication with no title", *place)


def _is_person(cell: str) -> bool:
    return cell.lstrip().startswith("~") or "@" in cell


def _is_scored_pair(row: list[str]) -> bool:
    return len(row) == 3 and not _is_person(row[0]) and cells.is_number(row[2])


def _is_note_id(cell: str) -> bool:
    return bool(re.fullmatch(r"[\w-]+", cell.strip()) and re.search(r"\d|[a-z][A-Z].*[a-z][A-Z]", cell))


def _holds_constraints(table: Table) -> bool:
    values = {row[2].strip() for _, row in table.rows() if len(row) > 2}
    return _names_profiles(table) and "-1" in values and values <= {"-1", "0", "1"}


def _names_profiles(table: Table) -> bool:
    return any(row[1].lstrip().startswith("~") for _, row in table.sheet.top if len(row) > 1)


_PAPER, _PERSON = need("paper", cells.identifier), need("reviewer", _profile)
_TEXT = [need("title", cells.text), need("abstract", cells.text)]
_SCORE = need("score", cells.number)
_layout = partial(Layout, "OpenReview")

LAYOUTS = [
    _layout(
        "scores",
        Stage.LINKS,
        [need("paper", cells.identifier, "entityA"), need("reviewer", _profile, "entityB"), _SCORE],
        each(_add_score),
    )
]
HEADERLESS = [
    _layout(
        "limits", Stage.LINKS, [_PAPER, _PERSON, _SCORE], None, "limit|probabilit", never, _is_scored_pair
    ),
    _layout(
        "constraints",
        Stage.LINKS,
        [_PAPER, _PERSON, need("constraint", _constraint)],
        each(_add_constraint),
        "constraint|conflict",
        _holds_constraints,
        _is_scored_pair,
    ),
    _layout(
        "bids",
        Stage.LINKS,
        [_PAPER, _PERSON, need("bid", _bid)],
        each(_add_bid),
        r"\bbid",
        never,
        lambda row: len(row) == 3 and row[1].lstrip().startswith("~"),
    ),
    _layout(
        "scores",
        Stage.LINKS,
        [_PAPER, _PERSON, _SCORE],
        each(_add_score),
        "^(?!.*(tpms|relevance)).*(score|affinit)",
        _names_profiles,
        _is_scored_pair,
    ),
    _layout(
        "quotas",
        Stage.LINKS,
        [_PERSON, need("max_papers", cells.count)],
        each(_add_quota),
        "max|quota",
        lambda table: table.sheet.top[-1][1][0].startswith("~"),
        lambda row: len(row) == 2 and cells.is_serial(row[1]),
    ),
    _layout(
        "groups",
        Stage.LINKS,
        [need("group", cells.text), _PERSON],
        each(_add_group),
        "group",
        never,
        lambda row: len(row) == 2 and _is_person(row[1]),
    ),
    _layout(
        "submissions",
        Stage.LISTS,
        [_PAPER, *_TEXT],
        each(_add_submission),
        "submissions",
        never,
        lambda row: len(row) in (2, 3) and _is_note_id(row[0]) and not _is_person(row[1][:1]),
    ),
    _layout(
        "publications",
        Stage.DETAILS,
        [_PERSON, need("publication", str), *_TEXT],
        each(_add_publication),
        "expertise|archive",
        never,
        lambda row: len(row) in (3, 4) and _is_person(row[0]),
    ),
]
