"""Atom and RSS, which is also what arXiv answers in."""

import re

from chairside.sources._works import Work, new_work
from chairside.sources._xml import Element, first_text, tag_of, texts

FEED_TAGS = ("feed", "rss", "RDF")


def feed_works(root: Element, source: str) -> list[Work]:
    if tag_of(root) not in FEED_TAGS:
        raise ValueError("not a feed")
    return [_entry(entry, source) for entry in root.iter("{*}entry", "{*}item")]


def _entry(entry: Element, source: str) -> Work:
    names = texts(entry, "{*}author/{*}name") or texts(entry, "{*}creator")
    links = entry.findall("{*}link")
    summary = first_text(entry, "{*}summary", "{*}description", "{*}content")
    return new_work(
        source,
        first_text(entry, "{*}title"),
        abstract=re.sub(r"</?[a-zA-Z]+(?: [^<>]*=[^<>]*| ?/)?>", " ", summary),
        year=first_text(entry, "{*}published", "{*}pubDate", "{*}date", "{*}updated"),
        authors=[name for listed in names for name in _separate(listed)],
        links=[
            *(text for tag in ("id", "doi", "guid", "link") for text in texts(entry, f"{{*}}{tag}")),
            *(link.get("href") for link in links),
        ],
        pdf_address=next((link.get("href") for link in links if link.get("type") == "application/pdf"), ""),
    )


def _separate(listed: str) -> list[str]:
    """Some feeds put every author into one element, and others write one author as "Okafor, Ada"."""
    names = re.split(r"\s*[,;]\s*(?:and )?| and ", listed)
    return names if all(" " in name for name in names) else listed.split(";")
