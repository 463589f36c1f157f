"""The site's extensions, on a sample project that is sound until a test breaks it."""

import io
import re
from pathlib import Path

import pytest
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from tests.tools.check_links import broken_links

EXTENSIONS = Path(__file__).parents[2] / "docs" / "_ext"
SAMPLE = {
    "conf.py": """
extensions = ["myst_parser", "mathml", "clauses"]
myst_enable_extensions = ["colon_fence", "dollarmath"]
html_theme, html_math_renderer = "furo", "mathml"
api_package = "shop"
clause_normative, clause_exempt = ["shop/*.py"], ["shop/support.py"]
clause_sources = {"1999": {"1": "Sums", "2": "Errors"}}
""",
    "index.md": """# Shop
```{toctree}
:glob:
spec/*
api/*
```
""",
    "tables.md": """---
orphan: true
---
# Tables
```{clause-table}
```
```{source-table} 1999
```
""",
    "spec/till.md": """# Till
:::{clause} TILL-1 Adding
:status: stated
:source: 1999, sections 1 (Definition 1) and 2

It is $a + b$. See {clause}`TILL-2`.
:::

:::{clause} TILL-2 Keeping
:status: corrected
:source: 1999, section 2, steps 3 and 4
:::

:::{erratum} ERR-1 A slip
:source: 1999, section 2
:test: test_slip
:::
""",
    "shop/__init__.py": "from shop.support import Coins as Coins",
    "shop/support.py": "class Coins: ...\ndef helper(): ...\n",
    "shop/till.py": '''
from shop import Coins

def add(a: Coins, b: Coins) -> Coins:
    """Sum (:clause:`TILL-1`)."""

class Till:
    """Keeps (:clause:`TILL-2`)."""
    def open(self): ...

class Receipt:
    total: int

def _private(): ...
''',
    "tests/test_till.py": '@pytest.mark.clause("TILL-1")\ndef test_add(): ...\n',
    "tests/test_errata.py": '@pytest.mark.clause("TILL-2")\ndef test_slip(): ...\n',
    "vectors/add.json": '{"cases": [{"id": "small", "clauses": ["TILL-1"], "why": "<b>"}]}',
}
PAGE, CODE, TEST = "spec/till.md", "shop/till.py", "tests/test_till.py"


@pytest.fixture(scope="module", autouse=True)
def importable_extensions():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXTENSIONS)
        yield


def build(root, edit=None, builder="dummy"):
    """Build the sample with one replacement in one file, and give the status and the warnings."""
    files = dict(SAMPLE)
    if edit:
        name, old, new = edit
        assert old in files.get(name, "")
        files[name] = files.get(name, "").replace(old, new, 1)
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    out, warnings = root / "out", io.StringIO()
    with patch_docutils(root), docutils_namespace():
        app = Sphinx(root, root, out, out, builder, None, None, warnings, warningiserror=True)
        app.build()
    return app.statuscode, warnings.getvalue()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("sample")
    assert build(root, builder="html") == (0, "")
    return root / "out"


@pytest.mark.parametrize(
    ("edit", "warning"),
    [
        ((CODE, " (:clause:`TILL-1`)", ""), "TILL-1 has no code"),
        ((TEST, '@pytest.mark.clause("TILL-1")', ""), "TILL-1 has no test"),
        ((TEST, "test_add", "helper"), "TILL-1 has no test"),
        ((CODE, "_private", "public"), "public is normative but has no clause"),
        ((CODE, "total: int", "def show(self): ..."), "Receipt.show is normative"),
        ((CODE, "total: int", "def __call__(self): ..."), "Receipt is normative"),
        (("shop/new.py", "", ""), "has no spec/new.md"),
        (("shop/new.py", "", ""), "has no tests/test_new.py"),
        ((PAGE, "TILL-2 Keeping", "TILL-1 Keeping"), "TILL-1 is already defined"),
        ((PAGE, "ERR-1", "first"), "first is not an id"),
        ((PAGE, "`TILL-2`", "`TILL-9`"), "unknown clause TILL-9"),
        ((CODE, "_private(): ...", '_f(): ":clause:`TILL-9`"'), "unknown clause TILL-9"),
        ((TEST, '"TILL-1"', '"TILL-1", "TILL-9"'), "unknown clause TILL-9"),
        ((TEST, '"TILL-1"', '"TILL-1", *OTHERS'), "unknown clause *OTHERS"),
        (("vectors/add.json", "TILL-1", "TILL-9"), "unknown clause TILL-9"),
        ((PAGE, "stated", "guessed"), "TILL-1 has the status 'guessed'"),
        ((PAGE, "steps 3 and 4", "step 3; 1999, section 7"), "no known section"),
        ((PAGE, "1999, sections 1 (Definition 1) and 2", "none"), "is stated but has no source"),
        ((PAGE, "stated", "corrected"), "TILL-1 is corrected, but no erratum"),
        ((PAGE, "test_slip", "test_gone"), "ERR-1 needs a test 'test_gone'"),
        ((PAGE, "test_slip", "test_gone"), "test_slip has no erratum"),
    ],
)
def test_a_broken_tie_fails_the_build(tmp_path, edit, warning):
    status, warnings = build(tmp_path, edit)
    assert status == 1
    assert warning in warnings


@pytest.mark.parametrize(
    "marked",
    [
        "pytestmark = [{}]\ndef test_add(): ...",
        "@{}\nclass TestTill:\n  def test_add(self): ...",
    ],
)
def test_a_mark_may_cover_a_file_or_a_class(tmp_path, marked):
    text = marked.format('pytest.mark.clause("TILL-1")')
    assert build(tmp_path, (TEST, SAMPLE[TEST], text)) == (0, "")


def test_a_formula_that_does_not_convert_fails_the_build(tmp_path):
    status, warnings = build(tmp_path, (PAGE, "a + b", r"\nonsense"), "html")
    assert status == 1
    assert "cannot convert the formula" in warnings


def links_of(page):
    return set(re.findall(r'href="(?:\.\./)*([^"]*)"', page.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    "evidence",
    [
        "source/shop/till.py.html#L-4",
        "api/shop.html#shop.till.add",
        "source/tests/test_till.py.html#L-1",
        "source/vectors/add.json.html#small",
    ],
)
def test_a_clause_and_its_evidence_link_to_each_other(site, evidence):
    assert evidence in links_of(site / "spec/till.html") & links_of(site / "tables.html")
    assert "spec/till.html#TILL-1" in links_of(site / evidence.partition("#")[0])


def test_an_erratum_links_to_its_test(site):
    assert {"#ERR-1", "source/tests/test_errata.py.html#L-1"} <= links_of(site / "spec/till.html")


def test_each_section_lists_the_passages_that_cite_it(site):
    rows = (site / "tables.html").read_text(encoding="utf-8").split("<tr")[-2:]
    cited = [re.findall(r"till.html#([\w-]+)", row) for row in rows]
    assert cited == [["TILL-1"], ["TILL-1", "TILL-2", "ERR-1"]]


def test_the_api_has_public_names_with_their_types_linked(site):
    page = (site / "api/shop.html").read_text(encoding="utf-8")
    assert 'href="#shop.support.Coins"' in page.partition('id="shop.till.add"')[2].split("</dt>")[0]
    assert "_private" not in page


def test_formulas_are_mathml_and_vectors_are_escaped(site):
    assert "<mi>a</mi><mo>+</mo>" in (site / "spec/till.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;" in (site / "source/vectors/add.json.html").read_text(encoding="utf-8")


def test_every_link_lands(site):
    assert broken_links(site) == []


def test_the_check_of_links_finds_what_is_missing_or_remote(tmp_path):
    (tmp_path / "a.html").write_text(
        '<a id="x" href="#x"></a><a href="#y"></a><a href="b.html"></a>'
        '<a href="https://example.org"></a><script src="https://example.org/a.js"></script>'
    )
    missing = ["#y", "b.html", "https://example.org/a.js"]
    assert broken_links(tmp_path) == [f"a.html: {address}" for address in missing]
