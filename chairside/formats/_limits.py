"""How much input is read. Each limit is far above what a conference of 20,000 papers needs."""

GIGABYTE = 1 << 30

MAX_FILES = 200_000
MAX_UNPACKED_BYTES = 64 * GIGABYTE
"""For all of one zip archive. Only PDFs get near it, and those are read one at a time."""
MAX_FILE_BYTES = 1 * GIGABYTE
"""For anything that is held in memory: one table, one unpacked workbook, one PDF."""
MAX_DATA_BYTES = 4 * GIGABYTE
"""For all files together, PDFs aside."""
MAX_ROWS = 20_000_000
MAX_SHEET_CELLS = 50_000_000
MAX_ENTRIES = 500_000
"""For papers, and again for reviewers."""
MAX_SCORE_CELLS = 1_000_000_000
MAX_FAULTS_PER_FILE = 50
