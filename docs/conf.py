"""The site. Its source folder is the repository, so that docs/ and spec/ can link to each other."""

import gc
import logging
import sys
from importlib import metadata
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_ext"))
# A build makes millions of small nodes, and by default spends much of its time collecting them.
gc.set_threshold(200_000)

project = "layla-ref"
release = metadata.version(project)

extensions = ["myst_parser", "mathml", "pysource", "clauses"]
root_doc = "docs/index"
include_patterns = ["README.md", "docs/**", "spec/**"]
exclude_patterns = ["docs/_*", ".*", "build", "mutants"]
toc_object_entries = False

# Each index ends in a pattern that catches new pages, and so often matches none. Sphinx 9.0 gives
# that warning no type, so suppress_warnings cannot name it.
logging.getLogger("sphinx.sphinx.directives.other").addFilter(
    lambda record: getattr(record, "subtype", None) != "empty_glob"
)

myst_enable_extensions = ["colon_fence", "deflist", "dollarmath"]
myst_heading_anchors = 4

html_theme = "furo"
html_title = f"{project} {release}"
html_math_renderer = "mathml"
html_static_path = ["_static"]
html_css_files = ["site.css"]
templates_path = ["_ext/templates"]
html_additional_pages = {"index": "redirect.html"}
html_copy_source = False
html_show_copyright = False

add_module_names = False
maximum_signature_line_length = 88
api_package = "layla_ref"
api_folder = "docs/reference/api"

clause_normative = [
    f"layla_ref/{folder}*.py" for folder in ("", "games/", "utility/", "strategy/", "social/")
]
clause_exempt = [f"layla_ref/{name}.py" for name in ("arrays", "errors")]
clause_vectors = "layla_ref/oracle/vectors/**/*.json"
clause_sources = {
    "1999": {
        "1": "Introduction",
        "2.1": "Experimental Environment",
        "2.2": "Agent Architecture",
        "3": "Social Reasoning in LAYLA",
        "3.1.1": "Gain Models",
        "3.1.2": "Probabilistic Ordering Models",
        "3.1.3": "Recursive Belief Modeling",
        "3.1.4": "The UPDATEPOM algorithms",
        "3.2.1": "Social Decision-Making and Compromise",
        "3.2.2": "SOCCER-2",
        "3.2.3": "SOCCER-N",
        "4": "Evaluation",
        "5": "Conclusions, Future Work",
    },
    "2000": dict.fromkeys(
        [
            "Interaction Scenario",
            "Intuitive Model of the Coordination Problem",
            "Interdependence Modalities",
            "The LAYLA Agent Architecture",
            "Utility Engine",
            "Strategy Engine",
            "Social Behaviour Engine",
            "Line of social reasoning",
            "Integration of learning layers",
            "Experimental Results",
        ],
        "",
    ),
}
