"""The generated files and the manual's samples match their sources."""

import re

import pytest

from tools.generate import GENERATED, ROOT

CODE_BLOCK_PATTERN = re.compile(r"(?:<!-- from (\S+) -->\n)?```(\w*)\n(.*?)```", re.DOTALL)


def find_code_blocks(page):
    return CODE_BLOCK_PATTERN.findall(page.read_text())


@pytest.mark.parametrize("name", GENERATED)
def test_generated_file_is_up_to_date(name):
    assert (ROOT / name).read_text() == GENERATED[name](), "Run: functions/venv/bin/python -m tools.generate"


def test_each_sample_that_names_its_source_is_an_excerpt_of_it():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    blocks = [block for page in pages for block in find_code_blocks(page)]
    samples = [(source, code) for source, _, code in blocks if source]
    assert samples
    for source, code in samples:
        assert " ".join(code.split()) in " ".join((ROOT / source).read_text().split()), code


def test_each_sample_of_the_guide_is_from_an_example_that_the_tests_run():
    blocks = find_code_blocks(ROOT / "docs/adding-to-your-app.md")
    assert [code for source, language, code in blocks if language != "sh" and not source] == []
