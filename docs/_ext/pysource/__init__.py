"""Pages made from Python source: the API reference, and listings for links to land in.

The source is parsed and never imported. Signatures therefore read as they were written, with
``Floats`` and not the numpy type behind it.
"""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from pysource import api


def setup(app: Sphinx) -> ExtensionMetadata:
    """Write the API reference of the package ``api_package`` into the folder ``api_folder``."""
    app.add_config_value("api_package", "", "env")
    app.add_config_value("api_folder", "api", "env")
    app.connect("builder-inited", api.write_pages)
    app.connect("doctree-read", api.follow_imports)
    app.connect("doctree-resolved", api.link_to_listings)
    return {"parallel_read_safe": True}
