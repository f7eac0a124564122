"""Turns any mix of files, folders and zip archives into a flat list of files."""

from __future__ import annotations

import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

import charset_normalizer

from chairside._errors import Fault, InputError
from chairside.formats import _limits as limits

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, EOFError, ValueError, OSError)


@dataclass(frozen=True)
class InputFile:
    """`name` is what messages call the file. Zips are never unpacked to disk, so no path leads out."""

    name: str
    location: Path | bytes | tuple[zipfile.ZipFile, zipfile.ZipInfo]
    named_by_user: bool = False

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def size(self) -> int:
        if isinstance(self.location, bytes):
            return len(self.location)
        return self.location.stat().st_size if isinstance(self.location, Path) else self.location[1].file_size

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if isinstance(self.location, Path):
            with self.location.open("rb") as stream:
                yield stream
        elif isinstance(self.location, bytes):
            yield io.BytesIO(self.location)
        else:
            with self.unzipping(), self.location[0].open(self.location[1]) as member:
                yield member

    @contextmanager
    def unzipping(self) -> Iterator[None]:
        try:
            yield
        except _ZIP_ERRORS as error:
            raise self.error(f"the zip archive is damaged or encrypted ({error})") from error

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def check_size(self, size: int) -> None:
        if size > limits.MAX_FILE_BYTES:
            raise self.error(f"it holds more than {limits.MAX_FILE_BYTES >> 20:,} MB, the limit for one file")

    def read_bytes(self) -> bytes:
        self.check_size(self.size)
        return self.head(self.size)

    def read_text(self) -> str:
        content = self.read_bytes()
        if max(content.count(b"\n"), content.count(b"\r")) > limits.MAX_ROWS:
            raise self.error(f"it has more than {limits.MAX_ROWS:,} rows, the limit for one file")
        matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=100)
        # Not the library's own favourite, which for short UTF-8 can be Windows-1252.
        match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
        if match is None or "\0" in str(match):
            raise self.error("this is not text in UTF-8, UTF-16 or Windows-1252")
        return str(match).lstrip("\ufeff")

    def error(self, cause: str, row: int | None = None) -> InputError:
        return InputError(Fault(cause, self.name, row))


def name_words(name: str) -> str:
    """A file's or sheet's name as lower-case words: "MetaReviewers-1" reads "meta reviewers"."""
    return " ".join(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def input_files(paths: Iterable[Path]) -> list[InputFile]:
    files: list[InputFile] = []
    data_bytes = 0
    for path in paths:
        for file in _files_at(path):
            files.append(file)
            if len(files) > limits.MAX_FILES:
                raise InputError(Fault(f"there are more than {limits.MAX_FILES:,} files", path.name))
            if file.suffix != ".pdf" and not isinstance(file.location, Path):
                data_bytes += file.size
            if data_bytes > limits.MAX_DATA_BYTES:
                cause = f"PDFs aside, it unpacks to more than {limits.MAX_DATA_BYTES >> 30} GB"
                raise InputError(Fault(cause, path.name))
    return files


def _files_at(path: Path) -> Iterator[InputFile]:
    if path.is_dir():
        for inner in sorted(path.rglob("*")):
            name = inner.relative_to(path).as_posix()
            if inner.is_file() and not _is_clutter(name):
                yield from _unpacked(InputFile(name, inner))
    elif path.is_file():
        yield from _unpacked(InputFile(path.name, path, named_by_user=True))
    else:
        raise InputError(Fault("there is no such file or folder", str(path)))


def _is_clutter(name: str) -> bool:
    hidden = r"\.[^./]|~\$|__MACOSX$"
    return any(re.match(hidden, part) for part in PurePosixPath(name).parts)


def _unpacked(file: InputFile, depth: int = 0) -> Iterator[InputFile]:
    if file.suffix != ".zip":
        yield file
        return
    if depth == 2:
        raise file.error("zip archives are opened only two deep; unpack this one first")
    with file.unzipping():
        source = file.location if isinstance(file.location, Path) else io.BytesIO(file.read_bytes())
        archive = zipfile.ZipFile(source)
    members = sorted(archive.infolist(), key=lambda member: member.filename)
    if sum(member.file_size for member in members) > limits.MAX_UNPACKED_BYTES:
        raise file.error(f"it unpacks to more than {limits.MAX_UNPACKED_BYTES >> 30} GB")
    if sum(m.file_size for m in members if m.filename.lower().endswith(".zip")) > limits.MAX_FILE_BYTES:
        raise file.error("the zip archives within it are too large; give them separately")
    for member in members:
        name = member.filename.replace("\\", "/")
        if not name.endswith("/") and not _is_clutter(name):
            yield from _unpacked(InputFile(f"{file.name}/{name}", (archive, member)), depth + 1)
