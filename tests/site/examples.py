"""Finds the examples of a Markdown page and runs them in the working directory.

``python`` blocks share one namespace, and each ``$ layla`` line of a ``console`` block must exit
with status 0. A comment on the line above a block changes what is done with it:

``<!-- file: NAME -->``
    It is written to NAME instead.
``<!-- output -->``
    It must be exactly what the block before it printed.
``<!-- not run: REASON -->``
    It is left alone.
"""

import io
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from markdown_it import MarkdownIt

from layla_ref.cli.main import main

MARK = re.compile(r"<!--\s*(?:(?P<mark>file|not run):\s*(?P<detail>\S.*?)|(?P<bare>output))\s*-->")
SHELL_SYNTAX = re.compile(r"[|<>;&*$]")


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    text: str
    mark: str | None
    detail: str | None

    def commands(self):
        lines = self.text.replace("\\\n", " ").splitlines()
        return [line.removeprefix("$ ") for line in lines if re.match(r"\$ layla\b", line)]

    def has_work(self):
        if self.mark:
            return self.mark != "not run"
        return self.language == "python" or (self.language == "console" and bool(self.commands()))


def examples(page):
    text = page.read_text(encoding="utf-8")
    return [block for block in _blocks(page, text, 0) if block.has_work()]


def _blocks(page, text, offset):
    lines = ["", *text.splitlines()]
    for token in MarkdownIt().parse(text):
        if token.type != "fence":
            continue
        line, content = offset + token.map[0] + 1, token.content
        language, _, argument = token.info.strip().partition(" ")
        if language == "{literalinclude}":
            content = (page.parent / argument.strip()).read_text(encoding="utf-8")
        elif language.startswith("{"):
            yield from _blocks(page, content, line)
        above = MARK.search(lines[token.map[0]])
        mark, detail = (above["mark"] or above["bare"], above["detail"]) if above else (None, None)
        yield Block(page, line, language, content, mark, detail)


def run_page(page):
    namespace, printed = {"__name__": "__main__"}, ""
    for block in examples(page):
        if block.mark == "file":
            Path(block.detail).parent.mkdir(parents=True, exist_ok=True)
            Path(block.detail).write_text(block.text, encoding="utf-8")
        elif block.mark == "output":
            assert printed == block.text, f"{page}:{block.line}: the example printed\n{printed}"
        else:
            printed = _run(block, namespace)


def _run(block, namespace):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as stdout:
        if block.language == "python":
            # The padding makes a traceback show the page's own lines.
            exec(compile("\n" * block.line + block.text, block.page, "exec"), namespace)
        else:
            for command in block.commands():
                status = _exit_status(command)
                assert status == 0, f"{block.page}:{block.line}: `{command}` exited with {status}"
    stdout.seek(0)
    return stdout.read()


def _exit_status(command):
    if SHELL_SYNTAX.search(command):
        # With pipefail, a command that fails cannot hide behind the last one of its pipeline.
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], stdout=subprocess.PIPE)
        sys.stdout.buffer.write(done.stdout)
        return done.returncode
    with patch.object(sys, "argv", shlex.split(command, comments=True)):
        try:
            main()
        except SystemExit as stop:
            return stop.code or 0
    return 0
