"""The runner of examples fails when an example does."""

import pytest

from tests.site.examples import examples, run_page


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text):
        (tmp_path / "page.md").write_text(text, encoding="utf-8")
        return tmp_path / "page.md"

    return write


def test_blocks_share_files_and_a_namespace(page, tmp_path):
    run_page(
        page(
            "<!-- file: data/in.txt -->\n```text\n20\n```\n"
            "```python\nfrom pathlib import Path\nx = int(Path('data/in.txt').read_text())\n```\n"
            "```python\nPath('out.txt').write_text(str(x + 1))\n```\n"
        )
    )
    assert (tmp_path / "out.txt").read_text() == "21"


@pytest.mark.parametrize("wrapper", ["{}", ":::{{note}}\n{}:::\n", "````{{note}}\n{}````\n"])
def test_a_failing_block_is_reported_at_its_line(page, wrapper):
    text = "# Title\n\n" + wrapper.format("```python\nx = 1\n1 / 0\n```\n")
    with pytest.raises(ZeroDivisionError) as failure:
        run_page(page(text))
    assert text.splitlines()[failure.traceback[-1].lineno] == "1 / 0"


def test_a_failing_command_fails(page):
    with pytest.raises(AssertionError, match="--no-such-option` exited with 2"):
        run_page(page("```console\n$ layla --help  # fine\n$ layla \\\n  --no-such-option\n```\n"))


def test_shown_output_must_match(page):
    text = "```python\nprint(1 + 1)\n```\n<!-- output -->\n```text\n{}\n```\n"
    run_page(page(text.format(2)))
    with pytest.raises(AssertionError, match="printed\n"):
        run_page(page(text.format(3)))


def test_a_block_is_left_alone_only_for_a_reason(page):
    block = "```python\n1 / 0\n```\n"
    assert not examples(page(f"<!-- not run: it needs a cluster -->\n{block}"))
    assert examples(page(f"<!-- not run: -->\n{block}"))


def test_an_included_file_can_be_written(page, tmp_path):
    (tmp_path / "source.toml").write_text("rounds = 3\n")
    run_page(page("<!-- file: copy.toml -->\n```{literalinclude} source.toml\n```\n"))
    assert (tmp_path / "copy.toml").read_text() == "rounds = 3\n"
