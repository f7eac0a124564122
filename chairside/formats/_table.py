"""The one reader of delimited text: finds the separator and the header, and numbers the rows."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from chairside._errors import Fault
from chairside.formats._files import InputFile

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 20

Rows = Iterator[tuple[int, list[str]]]


@dataclass
class Table:
    """`header` is normalised: "# Paper ID" reads `paper_id`. `rows` can be read once."""

    file: InputFile
    header: list[str]
    header_row: int
    rows: Rows

    def records(
        self, columns: Mapping[str, Callable[[str], Any]], report: Callable[[Fault], None]
    ) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each row's number and values, for those of `columns` that the table has. Bad rows are reported."""
        present = [
            (name, self.header.index(name), read) for name, read in columns.items() if name in self.header
        ]
        for name, _, _ in present:
            if self.header.count(name) > 1:
                raise self.file.error(f'the column "{name}" appears twice', self.header_row)
        width = max(at for at, name in enumerate(self.header) if name) + 1
        for row, cells in self.rows:
            if len(cells) > width and any(cell.strip() for cell in cells[len(self.header) :]):
                cause = (
                    "it has more cells than the header; put quotes around a value that holds the separator"
                )
                report(Fault(cause, self.file.name, row))
                continue
            cells += [""] * (width - len(cells))
            record = {}
            for name, at, read in present:
                try:
                    record[name] = read(cells[at])
                except ValueError as error:
                    shown = f' "{cells[at].strip()[:60]}"' if cells[at].strip() else ""
                    report(Fault(f"{name}{shown} {error}", self.file.name, row))
                    break
            else:
                yield row, record


def find_table(file: InputFile, text: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table under the first row, near the top, that `is_header` accepts."""
    candidates = []
    for separator in _SEPARATORS:
        rows = _rows(file, text, separator)
        for row, cells in islice(rows, _ROWS_ABOVE_HEADER):
            header = [column_name(cell) for cell in cells]
            if is_header(header):
                candidates.append(Table(file, header, row, rows))
                break
    return min(candidates, key=lambda table: (table.header_row, -len(table.header)), default=None)


def column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.strip().removeprefix("# ").strip().casefold())


def _rows(file: InputFile, text: str, separator: str) -> Rows:
    # The sentinel line comes back as a row of its own unless a quote was left open and swallowed it.
    end = "\0end"
    reader = csv.reader(io.StringIO(f"{text}\n{end}", newline=""), delimiter=separator, skipinitialspace=True)
    row = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(end):
                if cells != [end]:
                    raise file.error("a quotation mark opens here and never closes", row)
                return
            if any(cell.strip() for cell in cells):
                yield row, cells
            row = reader.line_num + 1
    except csv.Error as error:
        raise file.error(f"a cell is too long, or a quotation mark never closes ({error})", row) from error
