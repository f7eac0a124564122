import csv
import io
from collections.abc import Iterable, Sequence

from chairside.formats._cells import as_spreadsheet_text


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 CSV in which users' text cannot become a formula."""
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(as_spreadsheet_text, header))
    writer.writerows(
        [as_spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return stream.getvalue().encode()
