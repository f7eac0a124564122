"""Typesets DBLP records with LaTeX in many bibliography styles, giving PDFs whose references are known."""

import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

NUMBERED = [
    "plain",
    "abbrv",
    "alpha",
    "ieeetr",
    "siam",
    "acm",
    "amsplain",
    "IEEEtran",
    "splncs04",
    "vancouver",
    "naturemag",
    "spiebib",
]
WITH_NATBIB = [
    "plainnat",
    "abbrvnat",
    "apalike",
    "elsarticle-harv",
    "elsarticle-num-names",
    "ACM-Reference-Format",
    "agufull04",
    "cas-model2-names",
]
LAYOUTS = {  # class options, preamble
    "one column": ("", ""),
    "two columns": ("twocolumn", r"\usepackage[T1]{fontenc}\usepackage{times}"),
    "line numbers": ("twocolumn", r"\usepackage{times}\usepackage[switch]{lineno}\linenumbers"),
}
_PROSE = "We build on earlier work, and the results in the tables hold for every setting since 2019. " * 40


class Work(NamedTuple):
    title: str
    authors: tuple[str, ...]
    year: str
    venue: str


def dblp_works(folder: Path) -> list[Work]:
    """Works that every style prints in full, in characters that LaTeX's default fonts have."""
    works = {}
    for path in sorted(folder.glob("*.xml")):
        for record in ElementTree.parse(path).iterfind("r/*"):
            authors = tuple(re.sub(r" \d+$", "", author.text or "") for author in record.iter("author"))
            venue = record.findtext("journal") or record.findtext("booktitle") or ""
            work = Work(
                (record.findtext("title") or "").rstrip("."), authors, record.findtext("year") or "", venue
            )
            printable = re.fullmatch(r"[A-Za-z0-9à-ïñ-ýß .,:'?()-]+", " ".join([work.title, venue, *authors]))
            if printable and venue and 0 < len(authors) <= 5 and all(" " in name for name in authors):
                works[work.title] = work
    return list(works.values())


def typeset_papers(
    works: list[Work], folder: Path, seed: int
) -> Iterator[tuple[str, Path, list[Work], list[str]]]:
    """Each paper's description, PDF and references, and people whom it names without citing them."""
    rng = random.Random(seed)
    accented = [work for work in works if not "".join(work.authors).isascii()]
    for style in NUMBERED + WITH_NATBIB:
        for layout, (options, preamble) in LAYOUTS.items():
            cited = list(dict.fromkeys(rng.sample(works, 32) + rng.sample(accented, 8)))
            bystanders = ["Orla Vantongeren", "Piet Quarrington", "Ines Halloway"]
            stem = f"{style}-{layout.replace(' ', '-')}-{seed}"
            if not (folder / f"{stem}.pdf").exists():
                entries = (_entry(at, work, bystanders[:2]) for at, work in enumerate(cited))
                (folder / f"{stem}.bib").write_text("\n".join(entries))
                natbib = "" if style in NUMBERED else r"\usepackage{natbib}"
                numbers = r"\setcitestyle{numbers,square}" if "num" in style or "ACM" in style else ""
                (folder / f"{stem}.tex").write_text(
                    rf"\documentclass[{options}]{{article}}\usepackage{{url}}{preamble}{natbib}{numbers}"
                    rf"\pagestyle{{myheadings}}\markright{{{bystanders[2]} and {bystanders[0]}}}"
                    rf"\begin{{document}}\section{{Introduction}}{_PROSE} We thank {bystanders[2]}."
                    rf"\nocite{{*}}\bibliographystyle{{{style}}}\bibliography{{{stem}}}"
                    rf"\appendix\section{{Proofs}}{bystanders[1]} found this in 2020. {_PROSE}"
                    r"\end{document}"
                )
                latex = ["pdflatex", "-interaction=batchmode", stem]
                for command in (latex, ["bibtex", stem], latex, latex):
                    subprocess.run(command, cwd=folder, capture_output=True, check=False)
            yield f"{style}, {layout}", folder / f"{stem}.pdf", cited, bystanders


def _entry(number: int, work: Work, editors: list[str]) -> str:
    fields = {"author": " and ".join(work.authors), "title": work.title, "year": work.year, "pages": "11--24"}
    if number % 2:
        fields |= {"journal": work.venue, "volume": "7"}
    else:
        fields |= {"booktitle": work.venue, "publisher": "Morgan Kaufmann", "editor": " and ".join(editors)}
    body = ",".join(f"{name}={{{value}}}" for name, value in fields.items())
    return f"@{'article' if number % 2 else 'inproceedings'}{{key{number},{body}}}"
