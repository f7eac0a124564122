from click.testing import CliRunner

from chairside.cli import main
from chairside.cli._io import write_outputs


def test_the_list_of_commands_is_not_cut_short():
    commands = CliRunner().invoke(main, ["--help"], terminal_width=78).output.partition("Commands:")[2]
    assert "calibrate" in commands and "..." not in commands


def test_output_goes_through_a_link(tmp_path):
    link, target = tmp_path / "latest.csv", tmp_path / "monday.csv"
    target.write_bytes(b"old")
    link.symlink_to(target)
    write_outputs({link: b"new"})
    assert link.is_symlink() and target.read_bytes() == b"new"
