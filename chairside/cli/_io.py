"""What the file-to-file commands share: their input, their messages and their output."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

import click

from chairside._conference import AssignedPair, Conference, Role
from chairside._errors import Fault, InputError
from chairside._wording import counted
from chairside.formats import write_assignment
from chairside.formats._builder import UnknownId
from chairside.formats._reading import Choices, read_as_chosen

FILE = click.Path(dir_okay=False, path_type=Path)

_SKIP_UNKNOWN = "chairside.skip_unknown"
_Command = TypeVar("_Command", bound=Callable[..., None])


def input_paths(command: _Command) -> _Command:
    """Give a command its `paths`, and the options that `read_input` heeds."""
    paths = click.argument(
        "paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH..."
    )
    skip_unknown = click.option(
        "--skip-unknown",
        is_flag=True,
        expose_value=False,
        callback=lambda context, option, value: context.meta.update({_SKIP_UNKNOWN: value}),
        help="Report and leave out rows about papers or reviewers that are on no list, instead of stopping.",
    )
    return paths(skip_unknown(command))


def say(message: str) -> None:
    click.echo(message, err=True)


def show_progress(share: float, message: str) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r{share:4.0%} {message}\x1b[K\r", err=True, nl=False)


def read_input(paths: Sequence[Path], questions: Mapping[str, str] | None = None) -> Conference:
    skip_unknown = click.get_current_context().meta.get(_SKIP_UNKNOWN, False)
    choices = Choices(skip_unknown=skip_unknown, questions=questions or {})
    try:
        reading = read_as_chosen(paths, choices, on_progress=show_progress)
    except InputError as error:
        if all(isinstance(fault, UnknownId) for fault in error.faults):
            raise InputError(*error.faults, "Add the list that has them, or use --skip-unknown.") from error
        raise
    for file in reading.files:
        say(
            f"{file.name}: {file.kind}, {counted(file.rows, 'row')}"
            if file.kind
            else f"{file.name}: passed over"
        )
    for note in reading.notes:
        say(str(note))
    return reading.conference


def assignment_outputs(
    out: Path, conference: Conference, pairs: Sequence[AssignedPair], format: str
) -> dict[Path, bytes]:
    """CMT takes each role's pairs through another menu, so senior reviewers' go in a file beside `out`."""
    senior = [pair for pair in pairs if pair.role == Role.SENIOR]
    if format != "cmt" or len(senior) in (0, len(pairs)):
        return {out: write_assignment(conference, pairs, format)}
    ordinary = [pair for pair in pairs if pair.role != Role.SENIOR]
    beside = out.with_stem(f"{out.stem}-meta-reviewers")
    outputs = {
        out: write_assignment(conference, ordinary, format),
        beside: write_assignment(conference, senior, format),
    }
    say(f"The meta-reviewers' pairs go in {beside}.")
    return outputs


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
