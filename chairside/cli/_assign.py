import json
from pathlib import Path
from typing import Any

import click

from chairside import matching
from chairside._errors import Fault, InputError
from chairside._wording import counted
from chairside.cli._affinity import METHODS, mix_option, model_option, with_affinity
from chairside.cli._io import FILE, input_paths, read_input, say, show_progress, write_outputs
from chairside.conflicts import with_detected_conflicts
from chairside.formats import ASSIGNMENT_FORMATS, write_assignment

_COUNT = click.IntRange(0, 1_000_000)


@click.command()
@input_paths
@click.option("--out", required=True, type=FILE, help="Where to write the assignment.")
@click.option("--reviews", type=_COUNT, default=3, help="Reviews for a paper with no number of its own.")
@click.option("--min-load", type=_COUNT, help="Fewest papers for a reviewer with no minimum of their own.")
@click.option("--max-load", type=_COUNT, help="Most papers for a reviewer with no maximum of their own.")
@click.option(
    "--objective",
    type=click.Choice([objective.value for objective in matching.Objective]),
    default="blend",
    help="Weigh all signals, honour bids alone, or maximise the given scores.",
)
@click.option("--detect-conflicts", is_flag=True, help="Keep to detected conflicts as well as declared ones.")
@click.option("--affinity", type=METHODS, help="Compute the scores from the reviewers' publications.")
@model_option
@mix_option
@click.option("--weights", type=FILE, help="JSON with the weights of blend.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Decides between equally good assignments.")
@click.option("--format", "file_format", type=click.Choice(ASSIGNMENT_FORMATS), default="csv")
@click.option("--report", type=FILE, help="Where to write the objective and the metrics, as JSON.")
def assign(
    paths: tuple[Path, ...],
    out: Path,
    detect_conflicts: bool,
    affinity: str | None,
    model: str | None,
    mix: float | None,
    weights: Path | None,
    file_format: str,
    report: Path | None,
    **given: Any,
) -> None:
    """Compute the optimal assignment of the conference in PATH (files, folders or zip archives)."""
    options = matching.Options(weights=_read_weights(weights) if weights else matching.Weights(), **given)
    conference = read_input(paths)
    if detect_conflicts:
        conference = with_detected_conflicts(conference)
    if affinity or mix is not None:
        conference = with_affinity(conference, affinity or "hybrid", model=model, mix=mix)
    result = matching.assign(conference, options, on_progress=show_progress)
    outputs = {out: write_assignment(conference, result.pairs, file_format)}
    if report:
        summary = {
            "objective": result.objective,
            "optimal": result.optimal,
            "seconds": result.seconds,
            "metrics": result.metrics.as_dict(),
            "notes": result.notes,
            "options": options.as_dict(),
        }
        outputs[report] = json.dumps(summary, indent=2).encode() + b"\n"
    write_outputs(outputs)
    for note in result.notes:
        say(note)
    say(
        f"Assigned {counted(len(result.pairs), 'pair')} in {result.seconds:.2f} s: objective "
        f"{result.objective:.6f}, {'proved optimal' if result.optimal else 'not proved optimal'}."
    )


def _read_weights(path: Path) -> matching.Weights:
    absent = dict.fromkeys(matching.Weights().shares(), 0.0)
    try:
        return matching.Weights(**absent | json.loads(path.read_bytes())["weights"])
    except OSError as error:
        raise InputError(Fault(f"it cannot be read ({error.strerror})", str(path))) from error
    except (ValueError, KeyError, TypeError) as error:
        cause = f'this must be JSON with "weights": numbers for {", ".join(absent)}'
        raise InputError(Fault(cause, str(path))) from error
