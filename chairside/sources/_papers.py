"""One whole paper, from its text."""

import math
import re
import unicodedata
from itertools import groupby

import pypdfium2
from pypdfium2.raw import FS_MATRIX, FPDFText_GetFontSize, FPDFText_GetMatrix, FPDFText_GetUnicode

from chairside._pdf import _pdfium_lock
from chairside.sources._works import Work, new_work

_ABSTRACT = re.compile(r"^[\d ]*(?:abstract|summary)\b[\s.:—–-]*", re.I | re.M)
_AFTER_ABSTRACT = re.compile(
    r"^[\dI. ]*(?:introduction|key ?words|index terms|ccs concepts|statement of need)\b", re.I | re.M
)
_REFERENCES = re.compile(r"^[\d. ]*(?:references|bibliography)[\d \t]*$", re.I | re.M)
_ABSTRACT_WITHIN = 4000
_LONGEST_ABSTRACT = 2000


def reads_like_a_paper(text: str) -> bool:
    return bool(_ABSTRACT.search(text, 0, _ABSTRACT_WITHIN) and _AFTER_ABSTRACT.search(text)) or bool(
        (references := _REFERENCES.search(text)) and references.start() > _LONGEST_ABSTRACT
    )


def paper_work(text: str, source: str, title: str = "") -> Work:
    """Without a heading that announces the abstract, the opening stands in for it."""
    heading = _ABSTRACT.search(text, 0, _ABSTRACT_WITHIN)
    first_line, _, rest = text.strip().partition("\n")
    opening = (text[heading.end() :] if heading else rest or first_line)[:_LONGEST_ABSTRACT]
    return new_work(
        source,
        title or first_line[:200],
        abstract=_AFTER_ABSTRACT.split(opening)[0],
        full_text=text,
    )


def pdf_title(content: bytes) -> str:
    """The first page's largest upright text of several words. A PDF's own title field is too often wrong."""
    with _pdfium_lock, pypdfium2.PdfDocument(content) as document:
        page = document[0].get_textpage()
        letters, size, matrix = [], 0, FS_MATRIX()
        for at in range(min(page.count_chars(), _ABSTRACT_WITHIN * 2)):
            letter = chr(FPDFText_GetUnicode(page, at))
            if letter.isalpha() and FPDFText_GetMatrix(page, at, matrix):
                upright = math.isclose(matrix.b, 0, abs_tol=0.01)
                size = round(FPDFText_GetFontSize(page, at) * abs(matrix.d)) if upright else 0
            letters.append((size, "-" if letter == "\x02" else letter))
    runs = [(size, "".join(c for _, c in run)) for size, run in groupby(letters, key=lambda pair: pair[0])]
    phrases = [(size, text) for size, text in runs if re.search(r"\w\w\W*\s\W*\w\w", text)]
    _, title = max(phrases, key=lambda phrase: phrase[0], default=(0, ""))
    title = re.sub(r"(?m)^\d{1,3} |(\n[\d\W]*)+$|[\s*∗†]+$", "", title)  # line numbers and footnote marks
    # With one size throughout, nothing stands out.
    return unicodedata.normalize("NFKC", title) if len(runs) > 1 and len(title) <= 300 else ""
