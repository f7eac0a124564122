"""What the file-to-file commands share: their input, their messages and their output."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import click

from chairside._conference import Conference
from chairside._errors import Fault, InputError
from chairside._wording import counted
from chairside.formats import read_conference

FILE = click.Path(dir_okay=False, path_type=Path)

input_paths = click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH..."
)


def say(message: str) -> None:
    click.echo(message, err=True)


def show_progress(share: float, message: str) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r{share:4.0%} {message}\x1b[K\r", err=True, nl=False)


def read_input(paths: Sequence[Path]) -> Conference:
    reading = read_conference(paths)
    for file in reading.files:
        say(
            f"{file.name}: {file.kind}, {counted(file.rows, 'row')}"
            if file.kind
            else f"{file.name}: passed over"
        )
    return reading.conference


def write_outputs(contents: Mapping[Path, bytes | Iterable[bytes]]) -> None:
    """Write every file or none. A large one may come in pieces."""
    with ExitStack() as cleanup:
        finished = {}
        try:
            for path, content in contents.items():
                if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
                    _write(path, content)
                    continue
                path.parent.mkdir(parents=True, exist_ok=True)
                finished[path] = path.with_name(f".{path.name}.partial")
                cleanup.callback(finished[path].unlink, missing_ok=True)
                _write(finished[path], content)
            for path, partial in finished.items():
                partial.replace(path)
        except OSError as error:
            raise InputError(Fault(f"it cannot be written ({error.strerror})", str(path))) from error


def _write(path: Path, content: bytes | Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines([content] if isinstance(content, bytes) else content)
