"""Put the tables and plots of a full run in the docs.

layla reproduce --out DIR
python tests/tools/update_reproduction.py DIR
"""

import json
import re
import shutil
import sys
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
PICTURES = ("controls", "figure-3")
GAP = re.compile(r"(<!-- from the report: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def markdown(columns, rows):
    lines = [f"| {' | '.join(row)} |" for row in (columns, *rows)]
    return "\n".join([lines[0], "|---" * len(columns) + "|", *lines[1:]])


def table_text(table):
    rows = [[c if isinstance(c, str) else c["text"] for c in row] for row in table["rows"]]
    return f"{table['caption']}\n\n{markdown(table['columns'], rows)}"


def filled(page, report):
    """The page with each marked gap replaced by the report's table of that name."""
    texts = {name: table_text(each) for name, each in report["tables"].items()}
    return GAP.sub(lambda gap: f"{gap[1]}\n{texts[gap[2]]}\n\n{gap[3]}", page)


def main(out):
    report = json.loads((out / "report.json").read_bytes())
    page = DOCS / "discussion" / "reproduction.md"
    page.write_text(filled(page.read_text(encoding="utf-8"), report), encoding="utf-8")
    for name in PICTURES:
        shutil.copyfile(out / f"report-{name}.png", DOCS / "figures" / f"{name}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
