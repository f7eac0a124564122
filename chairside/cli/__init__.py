"""The `chairside` command. Its commands and options are public; this package's names are not."""

from chairside.cli._main import main as main
