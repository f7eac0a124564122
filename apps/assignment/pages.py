"""What the pages of a draft share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from django.core.paginator import Page
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from apps.assignment.board import Board
from apps.assignment.models import Draft
from apps.assignment.selectors import own_last_change, runs_of
from apps.conferences.access import Access
from apps.conferences.listing import page_of, search_words, sort_order
from chairside._arrays import Bools, Ints


def render_draft(
    request: HttpRequest, access: Access, draft: Draft, board: Board, template: str, context: dict[str, Any]
) -> HttpResponse:
    run = runs_of(access).filter(draft=draft).first()
    shared = {
        "draft": draft,
        "board": board,
        "run": run,
        "data_changed": run and run.revision != access.conference.revision,
        "undoable": own_last_change(access, draft),
        "short_count": int(board.short.sum()),
        "overloaded_count": int(board.overloaded.sum()),
    }
    return render(request, template, shared | context)


def position_or_404(positions: Ints) -> int:
    if positions[0] < 0:
        raise Http404
    return int(positions[0])


def list_positions(
    request: HttpRequest,
    shown: Bools,
    *,
    text: Callable[[int], str],
    sort: Mapping[str, Callable[[], Sequence[Any] | np.ndarray]],
) -> Page[int]:
    """Like `list_rows`, over the positions of a board."""
    positions = matching(request, np.flatnonzero(shown), text)
    column, descending = sort_order(request, sort)
    keys = sort[column]()
    return page_of(request, sorted(positions, key=lambda at: keys[at], reverse=descending))


def matching(request: HttpRequest, positions: Ints, text: Callable[[int], str]) -> list[int]:
    words = search_words(request)
    if not words:
        return positions.tolist()
    texts = ((at, text(at).casefold()) for at in positions.tolist())
    return [at for at, candidate in texts if all(word in candidate for word in words)]


def paper_text(board: Board) -> Callable[[int], str]:
    papers = board.conference.papers
    return lambda at: " ".join([papers[at].id, papers[at].title, papers[at].track, *papers[at].topics])


def reviewer_text(board: Board) -> Callable[[int], str]:
    people = board.conference.reviewers
    return lambda at: " ".join([people[at].id, people[at].name, people[at].affiliation, *people[at].topics])
