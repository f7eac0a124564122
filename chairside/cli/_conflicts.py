from collections.abc import Iterator
from pathlib import Path

import click

from chairside._collector import collector_paused
from chairside._conference import Conference
from chairside._wording import counted
from chairside.cli._io import FILE, input_paths, read_input, say, show_progress, write_outputs
from chairside.conflicts import Findings, Ground, Rules, detect_conflicts, parse_aliases
from chairside.formats._csv import write_csv
from chairside.formats._files import InputFile


@click.command()
@input_paths
@click.option("--out", required=True, type=FILE, help="Where to write the conflicts.")
@click.option(
    "--aliases",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A text file with one institution a line: its names and domains, separated by semicolons.",
)
@click.option("--ignore", multiple=True, help="An institution or domain that makes no conflict. Repeatable.")
@click.option(
    "--years", type=click.IntRange(0, 100), default=Rules.years, help="How far back co-authorship counts."
)
@collector_paused()
def conflicts(
    paths: tuple[Path, ...], out: Path, aliases: Path | None, ignore: tuple[str, ...], years: int
) -> None:
    """List declared and detected conflicts, with their evidence."""
    text = InputFile(aliases.name, aliases, named_by_user=True).read_text() if aliases else ""
    rules = Rules(aliases=parse_aliases(text, aliases.name if aliases else ""), ignored=ignore, years=years)
    conference = read_input(paths)
    rows = list(_rows(conference, detect_conflicts(conference, rules, on_progress=show_progress)))
    write_outputs({out: write_csv(["paper", "reviewer", "reason", "certainty"], rows)})
    declared, possible = (sum(row[3] == certainty for row in rows) for certainty in ("declared", "possible"))
    say(
        f"{counted(len(rows), 'conflict')}: {declared:,} declared, {len(rows) - declared - possible:,} "
        f"detected and {possible:,} more that are possible."
    )


def _rows(conference: Conference, findings: Findings) -> Iterator[tuple[str, str, str, str]]:
    papers, reviewers = ([each.id for each in side] for side in (conference.papers, conference.reviewers))

    def reason(ground: Ground) -> str:
        return str(ground) if ground.other_paper is None else f"{ground} (paper {papers[ground.other_paper]})"

    declared = dict(zip(conference.conflicts, conference.conflicts.values.tolist(), strict=True))
    for (paper, reviewer), given in declared.items():
        yield papers[paper], reviewers[reviewer], given or "declared", "declared"
    for paper, reviewer, grounds in findings:
        if (paper, reviewer) not in declared:
            first = grounds[0]
            yield (
                papers[paper],
                reviewers[reviewer],
                reason(first),
                "possible" if first.possible else "detected",
            )
