"""The manual's links and quoted paths lead somewhere, and every page can be reached."""

import re

import pytest

from tests.support import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def links(page):
    """Each local link's file and anchor."""
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        if "://" not in path:
            yield ((page.parent / path) if path else page).resolve(), anchor


def anchors(page):
    """As GitHub derives them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


def test_every_page_and_picture_is_linked():
    linked = {target for page in PAGES for target, _ in links(page) if target != page.resolve()}
    assert {path.resolve() for path in ROOT.glob("docs/**/*.*")} - linked == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_quoted_paths_and_modules_exist(page):
    text = page.read_text(encoding="utf-8")
    folders = r"\.ci|bench|cli|clients|docs|engine|examples|protocol|server|tests"
    for path in re.findall(rf"(?<![\w/.-])(?:{folders})/[\w./-]*[\w/]", text):
        assert (ROOT / path).exists(), path
    for module in re.findall(
        r"(?:python -m |python:)((?:bench|examples|tests|turnwire)[\w.]+)", text
    ):
        path = ROOT / module.removeprefix("turnwire.").replace(".", "/")
        assert path.with_suffix(".py").exists() or (path / "__main__.py").exists(), module
