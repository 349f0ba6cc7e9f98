"""The manual names only what exists."""

import re

import pytest
from django.core.management import get_commands, load_command_class

from harnesslab.cli import _own_commands
from tests.site import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def options(parser):
    """With those of its subcommands."""
    for action in parser._actions:
        yield from action.option_strings
        if isinstance(action.choices, dict):
            for one in action.choices.values():
                if hasattr(one, "_actions"):
                    yield from options(one)


def test_every_command_is_listed_once():
    listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/commands.md").read_text(), re.M)
    assert sorted(listed) == _own_commands()


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@each_page
def test_commands_and_their_options_exist(page):
    for name, rest in re.findall(r"(?:^ *|`|bin/)harnesslab ([a-z_]+)([^`#\n]*)", page.read_text(), re.M):
        parser = load_command_class(get_commands()[name], name).create_parser("harnesslab", name)
        assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", rest)) <= set(options(parser)), name + rest
