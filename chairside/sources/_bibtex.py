"""BibTeX, as reference managers, DBLP and Google Scholar export it."""

import logging
import re

import bibtexparser
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock, Entry
from pylatexenc.latex2text import LatexNodes2Text

from chairside._errors import Fault
from chairside.sources._works import MAX_ABSTRACT, Work, new_work

logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # what it would log is returned as faults

_LATEX = LatexNodes2Text()


def bibtex_works(text: str, source: str) -> tuple[list[Work], list[Fault]]:
    works, faults = [], []
    for block in bibtexparser.parse_string(text).blocks:
        row = (block.start_line or 0) + 1
        repeats = isinstance(block, DuplicateBlockKeyBlock | DuplicateFieldKeyBlock)
        entry = block.ignore_error_block if repeats else block  # type: ignore[attr-defined]
        if isinstance(entry, Entry) and entry.entry_type != "proceedings":
            fields = {field.key.lower(): str(field.value).strip() for field in entry.fields}
            work = _work(_without_delimiters(fields) if repeats else fields, source)
            if work.title:
                works.append(work)
            else:
                faults.append(Fault("the entry has no title", source, row))
        elif isinstance(entry, bibtexparser.model.ParsingFailedBlock):
            faults.append(Fault("the entry is malformed; check its braces and commas", source, row))
    return works, faults


def _without_delimiters(fields: dict[str, str]) -> dict[str, str]:
    """The parser leaves an entry with a repeated key or field as it was written."""
    return {key: value[1:-1] if value.startswith(("{", '"')) else value for key, value in fields.items()}


def _work(fields: dict[str, str], source: str) -> Work:
    authors = " ".join(fields.get("author", "").split())
    links = [fields.get(key, "") for key in ("doi", "url", "journal", "note")]
    return new_work(
        source,
        _plain(fields.get("title", "")),
        abstract=_plain(fields.get("abstract", "")),
        year=fields.get("year") or fields.get("date"),
        authors=[natural_order(_plain(name)) for name in split_multiple_persons_names(authors)],
        venue=_plain(fields.get("booktitle") or fields.get("journal") or fields.get("journaltitle", "")),
        links=[re.sub(r"[\\{}]", "", link) for link in [*links, f"arXiv:{fields.get('eprint')}"]],
    )


def natural_order(name: str) -> str:
    """ "Okafor, Ada" as "Ada Okafor"."""
    parts = [part.strip() for part in name.split(",")]
    return " ".join([parts[-1], *parts[:-1]]).strip()


def _plain(latex: str) -> str:
    if not re.search(r"[\\{}$~]|--|``", latex):
        return latex
    # Exports leave these unescaped, and LaTeX would take the rest of the line for a comment.
    escaped = re.sub(r"(?<!\\)([%&#])", r"\\\1", latex[:MAX_ABSTRACT])
    try:
        return str(_LATEX.latex_to_text(escaped))
    except (LookupError, AttributeError, TypeError, ValueError, RecursionError):  # a macro lacks arguments
        return re.sub(r"\\[a-zA-Z]+|[\\{}$]", "", latex)
