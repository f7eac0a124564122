import re

import click
import pytest

from chairside.cli import main
from tests.servers import ROOT
from tests.web import SMALL

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.is_file()
        assert not anchor or anchor in anchors_of(target)


@pytest.mark.parametrize("command", main.list_commands(click.Context(main)))
def test_every_option_is_documented(command):
    opening, *sections = (ROOT / "docs/command-line.md").read_text().split("\n## ")
    text = opening + "".join(section for section in sections if section.startswith(f"{command}\n"))
    documented = set(re.findall(r"--[a-z-]+", text))
    for option in main.get_command(click.Context(main), command).params:
        assert isinstance(option, click.Argument) or documented & {*option.opts, *option.secondary_opts}


def test_the_documented_settings_are_those_that_are_read():
    def names_in(paths):
        return {
            name for path in paths for name in re.findall(r"\bCHAIRSIDE_[A-Z_]*[A-Z]\b", path.read_text())
        }

    read = names_in([ROOT / "config/settings.py", *(ROOT / "chairside/cli").glob("*.py")])
    documented = {name for name in names_in(PAGES) if not name.startswith("CHAIRSIDE_NAME_")}
    assert read == documented - {"CHAIRSIDE_TOKEN", "CHAIRSIDE_REFERENCE_DATA"}


def test_the_librarys_example_runs(files, tmp_path, monkeypatch):
    files(**SMALL, publications="reviewer,title\nada@example.org,On socks\n").rename(tmp_path / "conference")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)[1], {})
    assert (tmp_path / "assignments.xml").read_text().count("<user ") == 8
