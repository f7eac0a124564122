"""`chairside assign` on AAMAS 2015 as a whole process, beside a process that only loads its libraries."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

_REPEATS = 7


def _median_seconds(arguments: list[str]) -> float:
    times = []
    for _ in range(_REPEATS):
        started = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def main(data: Path) -> None:
    """DATA is the folder of public data sets, with preflib-bids in it."""
    baseline = _median_seconds(["-c", "import numpy, ortools.graph.python.min_cost_flow"])
    click.echo(f"importing NumPy and OR-Tools: {baseline:.2f} s")
    bids = str(data / "preflib-bids" / "00037-00000001.cat")
    with tempfile.TemporaryDirectory() as folder:
        for objective in ("blend", "bids"):
            arguments = [
                "-m",
                "chairside",
                "assign",
                bids,
                "--objective",
                objective,
                "--out",
                f"{folder}/out.csv",
            ]
            click.echo(f"chairside assign --objective {objective}: {_median_seconds(arguments):.2f} s")


if __name__ == "__main__":
    main()
