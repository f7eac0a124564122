"""Web pages: one paper's landing page, or a list of publications."""

import re
from collections.abc import Iterator
from dataclasses import replace

import lxml.html
from lxml.html import HtmlElement

from chairside.sources._bibtex import natural_order
from chairside.sources._dblp import without_number
from chairside.sources._entries import LONGEST_ENTRY, YEAR, entry_work
from chairside.sources._works import Work, new_work

# Forms lose only their controls, since some sites wrap the whole page in one.
_FURNITURE = (
    "//script|//style|//nav|//footer|//noscript|//template|//pre[contains(., '@')]"
    "|//form//*[self::select or self::button or self::label or self::textarea]"
)
_BLANKS = re.compile(r"[\s\x00-\x1f\ufffe\uffff]+")  # lxml parses control characters, but refuses to set them
_LINES = ("br", "div", "p", "li", "td", "tr", "dd", "dt", "h1", "h2", "h3", "h4", "h5", "h6", "article")
_HEADINGS = ("h1", "h2", "h3", "h4")
_ITEMS = ("li", "tr", "article", "dd")
_OTHER_SECTION = re.compile(r"\b(news|teaching|courses|students|service|talks|awards|education)\b", re.I)
_PAPER_SECTION = re.compile(r"publication|paper|article|preprint|journal|conference", re.I)


class Page:
    def __init__(self, markup: str) -> None:
        self._root = lxml.html.document_fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", markup))
        self.title = " ".join(self._root.findtext(".//title", "").split())
        for element in self._root.iter():
            edge = "\n" if element.tag in _LINES else ""
            element.tail = edge + _BLANKS.sub(" ", element.tail or "")
            if isinstance(element.tag, str):  # not a comment
                element.text = edge + _BLANKS.sub(" ", element.text or "")
        for element in self._root.xpath(_FURNITURE):
            element.drop_tree()
        self.text = _text(self._root)

    def described_paper(self, source: str) -> Work | None:
        """The paper that the page describes in the tags that publishers add for search engines."""

        def meta(name: str) -> list[str]:
            return self._root.xpath("//meta[@name=$name]/@content", name=f"citation_{name}")

        if len(meta("title")) != 1:
            return None
        return new_work(
            source,
            meta("title")[0],
            abstract=" ".join(meta("abstract")),
            year=meta("publication_date") + meta("date"),
            authors=map(natural_order, meta("author")),
            links=meta("doi") + meta("pdf_url"),
            pdf_address=next(iter(meta("pdf_url")), ""),
        )

    def listed_works(self, source: str) -> list[Work]:
        works = []
        year, is_wanted = None, True
        for element in _blocks(self._root):
            text = _text(element)
            if element.tag in _HEADINGS or YEAR.fullmatch(text):
                year = int(text) if YEAR.fullmatch(text) else None
                if element.tag in _HEADINGS and not year:
                    is_wanted = bool(_PAPER_SECTION.search(text)) or not _OTHER_SECTION.search(text)
            elif is_wanted and (work := _entry(element, text, source)):
                works.append(replace(work, year=work.year or year))
        return [work for work in works if work.year or len(work.authors) > 1]


def _text(element: HtmlElement) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in element.text_content().split("\n"))))


def _titled(element: HtmlElement) -> list[HtmlElement]:
    return element.xpath(".//*[contains(@class, 'title') and not(contains(@class, 'booktitle'))]")


def _blocks(element: HtmlElement) -> Iterator[HtmlElement]:
    """Headings, and the elements that each hold one entry at most."""
    for child in element.iterchildren("*"):
        titles = len(_titled(child))
        is_short = len(child.text_content()) <= LONGEST_ENTRY
        holds_items = next(child.iterdescendants(*_ITEMS), None) is not None
        holds_blocks = holds_items or next(child.iterdescendants("p", "div", *_HEADINGS), None) is not None
        if (
            child.tag in _HEADINGS
            or (child.tag in _ITEMS and titles == 1)
            or (child.tag in _ITEMS and not holds_items and is_short)
            or (child.tag in ("p", "div") and not holds_blocks)
            or (child.tag == "div" and titles == 1 and not holds_items and is_short)
        ):
            yield child
        else:
            yield from _blocks(child)


def _entry(element: HtmlElement, text: str, source: str) -> Work | None:
    links = element.xpath(".//a/@href")
    titled = [_text(title) for title in _titled(element)]
    if titled and (authors := element.xpath(".//*[@itemprop='author']")):
        dates = [_text(date) for date in element.xpath(".//*[@itemprop='datePublished']")]
        names = [without_number(_text(author)) for author in authors]
        return new_work(source, titled[0], year=dates, authors=names, links=links)
    marked = [_text(part) for part in element.iterdescendants("a", "b", "strong", *_HEADINGS)]
    work = entry_work(text[:LONGEST_ENTRY] if titled else text, source, marked=titled + marked, links=links)
    # A sentence of prose has a year at most; an entry also has authors, or a title that stands out.
    return (
        work if work and (work.authors or work.title != text.rstrip(".").split(". ")[0] or titled) else None
    )
