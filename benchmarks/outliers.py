"""How well outliers are flagged, on real DBLP lists with strangers' papers planted in them.

python -m benchmarks.outliers FOLDER    # a folder of DBLP person XML files
"""

import random
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from chairside.sources import Work, find_outliers, merge_duplicates, read_document
from chairside.text import Corpus

RECENT = 50
PLANTED = 3
DRAWS = 5


def farthest_from_centre(works: Sequence[Work], count: int) -> list[int]:
    """The baseline. It is told how many to flag."""
    vectors = Corpus(work.title for work in works).vectors
    return np.argsort((vectors @ vectors.T).sum(axis=1))[:count].tolist()


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    started = time.process_time()
    documents = [read_document(file.name, file.read_bytes()) for file in sorted(folder.glob("*.xml"))]
    merged = [merge_duplicates(document.works) for document in documents]
    click.echo(
        f"{len(documents)} files, {sum(len(document.works) for document in documents):,} records, "
        f"{sum(map(len, merged)):,} after merging, {time.process_time() - started:.1f} s of CPU"
    )
    names = [document.person.name if document.person else "" for document in documents]
    profiles = [sorted(works, key=lambda work: -(work.year or 0))[:RECENT] for works in merged]
    rng = random.Random(0)
    tally: Counter[str] = Counter()
    for name, own in zip(names, profiles, strict=True):
        for _ in range(DRAWS):
            other = rng.choice([at for at, p in enumerate(profiles) if p is not own and len(p) >= PLANTED])
            stranger = names[other].rstrip(" 0123456789")
            planted = [
                replace(work, authors=tuple(name if a == stranger else a for a in work.authors))
                for work in rng.sample(profiles[other], PLANTED)
            ]
            tally.update(planted=PLANTED, own=len(own))
            flagged = find_outliers(own + planted, name)
            baseline = farthest_from_centre(own + planted, len(flagged))
            for method, positions in (("clusters", flagged), ("centre", baseline)):
                tally.update(f"{method} {'planted' if at >= len(own) else 'own'}" for at in positions)
    for method in ("clusters", "centre"):
        found, false = tally[f"{method} planted"], tally[f"{method} own"]
        click.echo(
            f"{method:9} recall {found / tally['planted']:.2f}  precision {found / (found + false):.2f}  "
            f"own papers flagged {false / tally['own']:.1%}"
        )


if __name__ == "__main__":
    main()
