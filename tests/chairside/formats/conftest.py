from types import SimpleNamespace

import numpy as np
import pytest

from chairside.formats import read_conference


@pytest.fixture
def facts():
    """Read paths, and give the result by ids instead of positions."""

    def read(*paths, **options):
        reading = read_conference(paths, **options)
        conference = reading.conference

        def ids(paper, reviewer):
            return conference.papers[paper].id, conference.reviewers[reviewer].id.removesuffix("@example.org")

        def valued(pairs):
            return {ids(*pair): value for pair, value in zip(pairs, pairs.values.tolist(), strict=True)}

        matrix = conference.scores.block(slice(None)) if conference.scores else np.empty((0, 0))
        return SimpleNamespace(
            papers={paper.id: paper for paper in conference.papers},
            reviewers={
                reviewer.id.removesuffix("@example.org"): reviewer for reviewer in conference.reviewers
            },
            bids=valued(conference.bids),
            conflicts=valued(conference.all_conflicts()),
            citations=valued(conference.citations),
            scores={ids(p, r): matrix[p, r] for p, r in np.argwhere(~np.isnan(matrix))},
            assignment={ids(a.paper, a.reviewer): (a.role, a.pinned) for a in conference.assignment},
            reviews={ids(r.paper, r.reviewer): (r.score, r.confidence) for r in conference.reviews},
            publications=[
                (conference.reviewers[p.reviewer].id, p.title, p.year) for p in conference.publications
            ],
            pdfs={paper: document.read_bytes() for paper, document in conference.pdfs.items()},
            kinds={file.name: file.kind for file in reading.files},
            notes="\n".join(map(str, reading.notes)),
        )

    return read
