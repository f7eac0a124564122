"""Files of a small conference in which every text is a formula, markup and two lines at once."""

import csv
import io

ADA, BO, CY, DI, EVE = (f"{name}@example.org" for name in ("ada", "bo", "cy", "di", "eve"))
ODD_ADDRESS = "=odd'&lt{{x}}@example.org"


def odd(field):
    """Unescaped, it gives an element or an attribute called "planted", wherever it stands in a page."""
    return f"={field}\"' planted ></script></title></textarea><planted>&amp,\x07\nBcc: spy"


def table(header, *rows):
    stream = io.StringIO()
    csv.writer(stream).writerows([header, *rows])
    return stream.getvalue()


PAPERS = ["1", "2", odd("paperid"), "4"]
REVIEWERS = [ADA, BO, CY, DI, EVE, odd("reviewerid")]
_SCORES = [(0, 0, 4), (0, 1, 5), (1, 1, 5), (1, 0, 4), (2, 2, 1), (2, 0, 1), (3, 3, 2), (3, 5, 3)]
FILES = {
    "papers": table(
        ["id", "title", "abstract", "track", "topics", "authors", "author_emails", "author_affiliations"],
        *(
            [
                key,
                f"{odd('title')} socks",
                *map(odd, ["abstract", "track", "topic", "author"]),
                email,
                odd("lab"),
            ]
            for key, email in zip(PAPERS, [ODD_ADDRESS, CY, DI, BO], strict=True)
        ),
    ),
    "reviewers": table(
        ["id", "email", "name", "affiliation", "tracks", "topics", "tags", "easychair_id", "openreview_id"],
        *(
            [
                key,
                email,
                f"{odd('name')} {at}",
                *map(odd, ["affiliation", "track", "topic", "tag"]),
                at + 1,
                f"~Odd{at}",
            ]
            for at, (key, email) in enumerate(
                zip(REVIEWERS, [*REVIEWERS[:-1], f"={ODD_ADDRESS}"], strict=True)
            )
        ),
    ),
    "bids": table(["paper", "reviewer", "bid"], *([PAPERS[p], REVIEWERS[r], 3] for p, r, _ in _SCORES)),
    "conflicts": table(["paper", "reviewer", "reason"], ["1", DI, odd("reason")]),
    "publications": table(
        ["reviewer", "title", "abstract", "authors"],
        *([key, f"{odd('publication')} socks", odd("summary"), odd("coauthor")] for key in REVIEWERS[1:]),
    ),
    "reviews": table(
        ["paper", "reviewer", "score", "confidence", odd("question")],
        *([PAPERS[p], REVIEWERS[r], score, 1 + r % 3, score] for p, r, score in _SCORES),
    ),
}
