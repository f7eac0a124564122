"""Searching, sorting and paging of tables, with their state in the URL: `q`, `sort` and `page`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest

ROWS_PER_PAGE = 50


def search_words(request: HttpRequest) -> list[str]:
    return request.GET.get("q", "").replace("\0", "").casefold().split()[:10]


def sort_order(request: HttpRequest, columns: Iterable[str]) -> tuple[str, bool]:
    """The chosen column, or else the first, and whether it descends."""
    names, chosen = list(columns), request.GET.get("sort", "")
    return (chosen.lstrip("-"), chosen.startswith("-")) if chosen.lstrip("-") in names else (names[0], False)


def page_of(request: HttpRequest, rows: Any, size: int = ROWS_PER_PAGE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def whole_numbers(texts: Iterable[str]) -> list[int]:
    """Those of the texts that can be a row's id."""
    return [int(text) for text in texts if text.isdecimal() and len(text) < 19]


def list_rows(
    request: HttpRequest, rows: QuerySet[Any], *, search: Sequence[str], sort: Mapping[str, str]
) -> Page[Any]:
    """`search` are the fields in which each word is looked for; `sort` maps column names to fields."""
    for word in search_words(request):
        rows = rows.filter(Q(*((f"{field}__icontains", word) for field in search), _connector=Q.OR))
    column, descending = sort_order(request, sort)
    return page_of(request, rows.order_by(f"{'-' * descending}{sort[column]}", "pk"))
