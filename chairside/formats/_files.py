"""Turns any mix of files, folders and zip archives into a flat list of files."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import charset_normalizer

from chairside._errors import Fault, InputError

MAX_UNPACKED_BYTES = 4 << 30
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@dataclass(frozen=True)
class InputFile:
    """`name` is what messages call the file; `content` is where it lies, or its bytes if it was zipped."""

    name: str
    content: Path | bytes
    named_by_user: bool

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem.lower()

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def head(self, size: int) -> bytes:
        if isinstance(self.content, bytes):
            return self.content[:size]
        with self.content.open("rb") as stream:
            return stream.read(size)

    def read_bytes(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else self.content.read_bytes()

    def read_text(self) -> str:
        match = charset_normalizer.from_bytes(self.read_bytes(), cp_isolation=_ENCODINGS, threshold=1).best()
        if match is None:
            raise self.error("this is not text in UTF-8, UTF-16 or Windows-1252")
        return str(match).lstrip("\ufeff")

    def error(self, cause: str, row: int | None = None) -> InputError:
        return InputError(Fault(cause, self.name, row))


def input_files(paths: Iterable[Path]) -> Iterator[InputFile]:
    for path in paths:
        if path.is_dir():
            for inner in sorted(path.rglob("*")):
                name = inner.relative_to(path).as_posix()
                if inner.is_file() and not _is_clutter(name):
                    yield from _unpacked(InputFile(name, inner, named_by_user=False), inner)
        elif path.is_file():
            yield from _unpacked(InputFile(path.name, path, named_by_user=True), path)
        else:
            raise InputError(Fault("there is no such file or folder", str(path)))


def _is_clutter(name: str) -> bool:
    return any(part.startswith((".", "~$")) or part == "__MACOSX" for part in PurePosixPath(name).parts)


def _unpacked(file: InputFile, path: Path) -> Iterator[InputFile]:
    if file.suffix != ".zip":
        yield file
        return
    try:
        with zipfile.ZipFile(path) as archive:
            members = [m for m in archive.infolist() if not m.is_dir() and not _is_clutter(m.filename)]
            if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
                raise file.error(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB")
            for member in members:
                yield InputFile(f"{file.name}/{member.filename}", archive.read(member), named_by_user=False)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise file.error(f"this zip archive is damaged or encrypted ({error})") from error
