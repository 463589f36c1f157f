"""A port that runs as a command, held to limits of time and size (:clause:`PROTO-5`)."""

import os
import selectors
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from layla_ref.errors import require
from layla_ref.oracle.protocol.messages import MAX_LINE

_CHUNK = 2**18
_STDERR_KEPT = 1000
_SECONDS_TO_EXIT = 1.0


class BrokenPortError(Exception):
    """The exchange with a port cannot go on."""


class Process:
    """A running command. Call :meth:`close` whatever happens."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        require(os.name == "posix", "checking a command needs Linux, macOS or WSL")
        require(command, "give the port's command after --")
        require(shutil.which(command[0]), f"{command[0]!r} is not a command that can be run")
        self._timeout = timeout
        self._received, self._stderr = bytearray(), b""
        theirs, self._lifeline = os.pipe()
        supervisor = [sys.executable, "-I", "-S", str(Path(__file__).with_name("supervisor.py"))]
        self._supervisor = subprocess.Popen(
            [*supervisor, str(theirs), *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=[theirs],
            start_new_session=True,
        )
        os.close(theirs)
        pipes = self._supervisor.stdin, self._supervisor.stdout, self._supervisor.stderr
        self._pipes = cast("tuple[IO[bytes], ...]", pipes)
        self._in, self._out, self._err = (pipe.fileno() for pipe in self._pipes)
        self._selector = selectors.DefaultSelector()
        for pipe in (self._in, self._out, self._err):
            os.set_blocking(pipe, False)
        for pipe in (self._out, self._err):
            self._selector.register(pipe, selectors.EVENT_READ)

    def exchange(self, request: bytes) -> bytes:
        """Send a line and give the next one received. Raises :class:`BrokenPortError`."""
        deadline, unsent = time.monotonic() + self._timeout, memoryview(request)
        self._selector.register(self._in, selectors.EVENT_WRITE)
        has_line = b"\n" in self._received
        while unsent or not has_line:
            if (left := deadline - time.monotonic()) <= 0:
                hint = "does it flush its output after each line?"
                raise self._error(f"gave no answer within {self._timeout:g} s ({hint})")
            for key, _ in self._selector.select(left):
                if key.fd == self._in:
                    unsent = self._send(unsent)
                elif key.fd == self._out:
                    has_line |= self._receive()
                else:
                    self._read_stderr()
        line, _, self._received = self._received.partition(b"\n")
        return bytes(line)

    def _send(self, unsent: memoryview) -> memoryview:
        try:
            unsent = unsent[os.write(self._in, unsent[:_CHUNK]) :]
        except BrokenPipeError:
            raise self._exit_error("closed its input") from None
        if not unsent:
            self._selector.unregister(self._in)
        return unsent

    def _receive(self) -> bool:
        if not (chunk := os.read(self._out, _CHUNK)):
            raise self._exit_error("closed its output")
        self._received += chunk
        if len(self._received) > MAX_LINE:
            raise self._error(f"flooded its output with over {MAX_LINE:,} bytes")
        return b"\n" in chunk

    def _read_stderr(self) -> None:
        if chunk := os.read(self._err, _CHUNK):
            self._stderr = (self._stderr + chunk)[-_STDERR_KEPT:]
        else:
            self._selector.unregister(self._err)

    def _exit_error(self, otherwise: str) -> BrokenPortError:
        with suppress(subprocess.TimeoutExpired):
            otherwise = f"exited with status {self._supervisor.wait(_SECONDS_TO_EXIT)}"
        if self._err in self._selector.get_map():
            with suppress(BlockingIOError):
                self._read_stderr()
        return self._error(f"{otherwise} before it answered")

    def _error(self, what: str) -> BrokenPortError:
        said = self._stderr.decode(errors="replace").strip()
        return BrokenPortError(
            f"the port {what}" + f"; its standard error ends:\n{said}" * bool(said)
        )

    def close(self) -> None:
        """End the port's input, give it a second to exit, and kill whatever is left of it."""
        try:
            self._pipes[0].close()
            with suppress(subprocess.TimeoutExpired):
                self._supervisor.wait(_SECONDS_TO_EXIT)
        finally:
            os.close(self._lifeline)
            self._supervisor.wait()
            self._selector.close()
            for pipe in self._pipes:
                pipe.close()
