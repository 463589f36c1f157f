"""Ties each clause of the specification to its source, code, tests and vectors.

A broken tie is a warning, and so fails a build with ``-W``. The settings:

``clause_sources``
    For each work, its sections and their titles.
``clause_normative``, ``clause_exempt``
    Patterns for the modules that must be specified, and for those among them that need not.
``clause_errata_tests``
    The file that holds the errata's tests.
``clause_vectors``
    A pattern for the files of test vectors.
"""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

from clauses import layout, listings, markup
from clauses.domain import Specification
from clauses.rules import problems

logger = logging.getLogger(__name__)


def report_problems(app: Sphinx, env: BuildEnvironment) -> None:
    """Warn of every breach of the rules."""
    for problem in problems(Specification.of(env)):
        logger.warning(problem.message, location=problem.location)


def add_templates(app: Sphinx, config: Config) -> None:
    """Let Sphinx find the template of the listings."""
    config.templates_path = [*config.templates_path, str(Path(__file__).parent / "templates")]


def setup(app: Sphinx) -> ExtensionMetadata:
    """Register the markup, the checks and the generated pages."""
    app.setup_extension("pysource")
    app.add_config_value("clause_sources", {}, "env")
    app.add_config_value("clause_normative", [], "env")
    app.add_config_value("clause_exempt", [], "env")
    app.add_config_value("clause_errata_tests", "tests/test_errata.py", "env")
    app.add_config_value("clause_vectors", "vectors/*.json", "env")
    app.add_domain(Specification)
    app.add_role("clause", markup.ClauseRole())
    app.add_directive("clause", markup.ClauseDirective)
    app.add_directive("erratum", markup.ErratumDirective)
    app.add_directive("clause-table", markup.TableDirective)
    app.add_directive("source-table", markup.TableDirective)
    app.connect("config-inited", add_templates)
    app.connect("env-check-consistency", report_problems)
    app.connect("doctree-resolved", layout.fill_in)
    app.connect("html-collect-pages", listings.listings)
    app.connect("html-page-context", listings.leave_out_navigation, priority=100)
    return {"parallel_read_safe": False}
