"""Publications and people as the sources describe them, and the merging of duplicates."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any
from urllib.parse import unquote

from rapidfuzz import fuzz, process

from chairside._names import fold
from chairside.sources._services import Service

MAX_ABSTRACT = 10_000

_MAX_TITLE = 500
_MAX_FULL_TEXT = 300_000
_TAGS = re.compile(r"</?(?:i|b|em|strong|su[bp]|tt|scp|p|br|(?:jats|mml):[\w-]+)\b[^<>]*>", re.I)
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]{1,200}")
_ARXIV = re.compile(
    r"arxiv(?:\.org/(?:abs|pdf)/|[:.] ?)(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?!\d)", re.I
)
_VERSION_NOTE = re.compile(
    r" (extended abstract|(extended|full|long|short) (version|paper)|technical report|preprint)$"
)
_NUMBERING = re.compile(r".*\d.*|[ivx]+")


@dataclass(frozen=True, kw_only=True)
class Work:
    """One publication. `sources` names the services and files that contributed to it."""

    title: str
    abstract: str = ""
    year: int | None = None
    authors: tuple[str, ...] = ()
    venue: str = ""
    doi: str = ""
    arxiv: str = ""
    pdf_address: str = ""
    full_text: str = ""
    sources: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A person in a service, who may be the reviewer. `mixed` marks a bin of several people's papers."""

    service: Service
    id: str
    name: str
    other_names: tuple[str, ...] = ()
    affiliations: tuple[str, ...] = ()
    orcid: str = ""
    titles: tuple[str, ...] = ()
    work_count: int | None = None
    mixed: bool = False


def new_work(
    source: str,
    title: str | None,
    *,
    abstract: str | None = "",
    year: object = None,
    authors: Iterable[str | None] = (),
    venue: str | None = "",
    links: Iterable[str | None] = (),
    pdf_address: str | None = "",
    full_text: str = "",
) -> Work:
    """A work from raw values. `links` is any text that may hold its DOI or arXiv id."""
    linked = unquote(" ".join(filter(None, links)))
    dois = [_without_punctuation(doi.lower()) for doi in _DOI.findall(linked)]
    arxiv = _ARXIV.search(linked)
    dated = re.search(r"(?<!\d)(1[6-9]|20)\d\d(?!\d)", str(year))
    return Work(
        title=re.sub(r"(?<!\.[.\w])\.$", "", tidy(title))[:_MAX_TITLE],
        abstract=tidy(abstract)[:MAX_ABSTRACT],
        year=int(dated[0]) if dated else None,
        authors=tuple(filter(None, map(tidy, authors))),
        venue=tidy(venue)[:_MAX_TITLE],
        doi=next((tidy(doi) for doi in dois if not doi.startswith("10.48550/")), ""),
        arxiv=arxiv[1] if arxiv else "",
        pdf_address=tidy(pdf_address),
        full_text=_UNSTORABLE.sub("", full_text[:_MAX_FULL_TEXT]),
        sources=(source,),
    )


def _without_punctuation(doi: str) -> str:
    """That of the text around it. A DOI may itself hold brackets, but closes only those that it opened."""
    doi = doi.rstrip(".,;")
    if any(
        doi.endswith(end) and doi.count(end) > doi.count(start)
        for start, end in zip("([<", ")]>", strict=True)
    ):
        return _without_punctuation(doi[:-1])
    return doi


def tidy(text: str | None) -> str:
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), _UNSTORABLE.sub("", text or ""))
    return " ".join(_TAGS.sub("", text).split())


def combined(work: Work, other: Work) -> Work:
    """`work`, with its gaps filled from another record of the same publication."""
    filled: dict[str, Any] = {f.name: getattr(work, f.name) or getattr(other, f.name) for f in fields(Work)}
    return replace(Work(**filled), sources=tuple(dict.fromkeys(work.sources + other.sources)))


class WorkIndex:
    """Recognises a publication by its DOI, its arXiv id, or its title in any spelling."""

    def __init__(self, works: Iterable[Work] = ()) -> None:
        self.works: list[Work] = []
        self._by_key: dict[str, int] = {}
        self._titles: list[str] = []
        for work in works:
            self._append(work)

    def find(self, work: Work) -> int | None:
        for key in _keys(work):
            if key in self._by_key:
                return self._by_key[key]
        title = _plain_title(work.title)
        near = process.extract(title, self._titles, scorer=fuzz.ratio, score_cutoff=90)
        return next((at for other, _, at in near if _differ_only_in_spelling(title, other)), None)

    def add(self, work: Work) -> int:
        """Merge the work into its duplicate, or append it. Returns its position in `works`."""
        at = self.find(work)
        if at is None:
            return self._append(work)
        self.works[at] = combined(self.works[at], work)
        self._register(work, at)
        return at

    def _append(self, work: Work) -> int:
        self.works.append(work)
        self._titles.append(_plain_title(work.title))
        self._register(work, len(self.works) - 1)
        return len(self.works) - 1

    def _register(self, work: Work, at: int) -> None:
        for key in _keys(work):
            self._by_key.setdefault(key, at)


def merge_duplicates(works: Iterable[Work]) -> list[Work]:
    """One work for each publication. The first record of it leads, and the others fill its gaps."""
    index = WorkIndex()
    for work in works:
        index.add(work)
    return index.works


def _plain_title(title: str) -> str:
    return _VERSION_NOTE.sub("", fold(title.replace("&", " and "))) or title


def _keys(work: Work) -> list[str]:
    values = {"doi": work.doi, "arxiv": work.arxiv, "title": _plain_title(work.title).replace(" ", "")}
    return [f"{kind}:{value}" for kind, value in values.items() if value]


def _differ_only_in_spelling(one: str, other: str) -> bool:
    """True of "modelling" and "modeling"; false of "Part I" and "Part II", or "fair" and "unfair"."""
    words, other_words = ([w for w in title.split() if w not in ("a", "an", "the")] for title in (one, other))
    return len(words) == len(other_words) and all(
        a == b or (a[:4] == b[:4] and fuzz.ratio(a, b) >= 85 and not _NUMBERING.fullmatch(a))
        for a, b in zip(words, other_words, strict=True)
    )
