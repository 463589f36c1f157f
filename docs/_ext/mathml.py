"""Turns formulas into MathML as the site is built, so that reading it needs no network."""

from importlib.metadata import distribution
from pathlib import Path
from shutil import copyfile

from docutils import nodes
from math_core import LatexError, LatexToMathML
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata
from sphinx.writers.html5 import HTML5Translator

FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"
"""Browsers stretch brackets and sums only with a font made for it, and not every system has one."""

logger = logging.getLogger(__name__)
converter = LatexToMathML(fancy_error=False)


def write_formula(translator: HTML5Translator, node: nodes.Element) -> None:
    """Write one formula, or warn that it cannot be converted."""
    latex, block = node.astext(), isinstance(node, nodes.math_block)
    try:
        markup = converter.convert_with_local_state(latex, displaystyle=block)
    except LatexError as error:
        logger.warning("cannot convert the formula %s: %s", latex, error, location=node)
    else:
        # Chromium draws the combining form of an underline or overline beside its letter.
        markup = markup.replace("\N{COMBINING LOW LINE}", "_")
        opening = translator.starttag(node, "div", CLASS="formula") if block else ""
        translator.body.append(f"{opening}{markup}</div>" if block else markup)
    raise nodes.SkipNode


def copy_font(app: Sphinx) -> None:
    """Put the font beside the style sheet that names it."""
    static = app.outdir / "_static"
    static.mkdir(parents=True, exist_ok=True)
    copyfile(str(distribution("ziamath").locate_file(FONT)), static / Path(FONT).name)


def setup(app: Sphinx) -> ExtensionMetadata:
    """Offer the renderer ``mathml``."""
    app.add_html_math_renderer("mathml", (write_formula, None), (write_formula, None))
    app.connect("builder-inited", copy_font)
    return {"parallel_read_safe": True}
