"""The API reference: one page for the package's own modules, and one for each subpackage."""

from collections import defaultdict

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import make_refnode

from pysource.entries import module_entry
from pysource.modules import Module, first_line, is_public, modules_in


def package_modules(env: BuildEnvironment) -> dict[str, Module]:
    """The modules of the documented package."""
    return modules_in(env.srcdir.resolve(), env.config.api_package)


def write_pages(app: Sphinx) -> None:
    """Write the pages for Sphinx to read, and remove those of packages that are gone."""
    pages: defaultdict[str, str] = defaultdict(str)
    for name, module in package_modules(app.env).items():
        if is_public(name):
            page = ".".join(module.path.parent.parts[:2])
            underline = ("=" if name == page else "-") * (len(name) + 4)
            pages[page] += f"``{name}``\n{underline}\n\n{module_entry(module)}\n\n"
    folder = app.srcdir / app.config.api_folder
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob(f"{app.config.api_package}*.rst"):
        if old.stem not in pages:
            old.unlink()
    for page, text in pages.items():
        (folder / f"{page}.rst").write_text(text, encoding="utf-8")


def follow_imports(app: Sphinx, doctree: nodes.document) -> None:
    """Let each reference mean what its name means in its module, where Sphinx would guess."""
    modules = package_modules(app.env)
    for node in doctree.findall(addnodes.pending_xref):
        if node.get("refdomain") == "py":
            node["reftarget"] = _full_name(node["reftarget"], node.get("py:module"), modules)
            node.attributes.pop("refspecific", None)


def _full_name(name: str, scope: str, modules: dict[str, Module]) -> str:
    head, dot, rest = name.partition(".")
    if scope in modules:
        name = modules[scope].imports.get(head, head) + dot + rest
    # The module that is named may itself have the name from another.
    home, _, last = name.rpartition(".")
    passed_on = modules[home].imports.get(last, name) if home in modules else name
    return name if passed_on == name else _full_name(passed_on, "", modules)


def link_to_listings(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Give each function and class a link to its source."""
    for signature in doctree.findall(addnodes.desc_signature):
        module = package_modules(app.env).get(signature.get("module"))
        if module and (definition := module.definitions.get(signature["fullname"])):
            label = nodes.inline("", "[source]", classes=["viewcode-link"])
            anchor = f"L-{first_line(definition)}"
            signature += make_refnode(app.builder, docname, module.listing, anchor, label)
