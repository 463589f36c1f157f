"""Checks a built site: every link and anchor lands, and nothing is loaded from elsewhere.

Run it as ``python -m tests.tools.check_links build/site``.
"""

import os
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.anchors, self.addresses = {""}, set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.anchors.add(attributes.get("id"))
        address = attributes.get("href") or attributes.get("src")
        if address and not (tag == "a" and urlsplit(address).scheme):
            self.addresses.add(address)


def broken_links(site):
    pages = {path: Page(path) for path in sorted(site.resolve().rglob("*.html"))}

    def lands(path, address):
        parts = urlsplit(address)
        target = Path(os.path.normpath(path.parent / unquote(parts.path))) if parts.path else path
        if parts.netloc:
            return False
        if target in pages:
            return unquote(parts.fragment) in pages[target].anchors
        return target.is_file()

    return [
        f"{path.relative_to(site.resolve())}: {address}"
        for path, page in pages.items()
        for address in sorted(page.addresses)
        if not lands(path, address)
    ]


if __name__ == "__main__":
    sys.exit("\n".join(broken_links(Path(sys.argv[1]))) or 0)
