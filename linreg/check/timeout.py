"""Run user code with a timeout and without a console, and locate its failures."""

import builtins
import io
import linecache
import math
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from time import monotonic
from types import CodeType, TracebackType
from typing import NamedTuple, Never

import linreg

TIMEOUT_SECONDS = 1

# Debuggers, coverage tools and profilers use the other sys.monitoring ids.
MONITORING_TOOL_IDS = (3, 4, 5)

LIBRARY_DIRECTORIES = (Path(os.__file__).parent, Path(linreg.__file__).parent)
PACKAGE_DIRECTORY_NAMES = {"site-packages", "dist-packages"}
CYTHON_SUFFIXES = (".pyx", ".pxd", ".pxi")  # their frames have relative file names

# The console is global to the process. The lock is reentrant, as user code may itself
# call check.
_CONSOLE_LOCK = threading.RLock()


class SourceLocation(NamedTuple):
    """A line of user code."""

    function_name: str
    line_number: int
    source: str  # empty if Python has not kept the source


class ExceptionRaised(NamedTuple):
    """The call raised an exception."""

    error: BaseException
    location: SourceLocation | None


class TimedOut(NamedTuple):
    """The call was interrupted by the timeout."""

    location: SourceLocation | None


class ExecutionProgress(NamedTuple):
    """How much user code ran. A greater value means that more of it ran."""

    line_count: int
    instruction_offset: float  # within the last line's function; inf if it returned


class _TimeoutInterrupt(BaseException):
    """Ends a call. It is not an Exception, so `except Exception` does not catch it."""


def call_with_timeout[Result](
    call: Callable[[], Result], max_line_count: int
) -> tuple[Result | ExceptionRaised | TimedOut, ExecutionProgress]:
    """Return call()'s result, or the exception or timeout that ended it.

    It times out once it exceeds both max_line_count and TIMEOUT_SECONDS. Only lines
    of user code count, so a slow import does not time out.
    """
    with _CONSOLE_LOCK, _detach_console():
        counter = _LineCounter(max_line_count)
        try:
            with _monitor_lines(counter.count_line):
                result = call()
        except (Exception, SystemExit, _TimeoutInterrupt) as error:
            location, offset = _find_last_user_frame(error.__traceback__)
            progress = ExecutionProgress(counter.line_count, offset)
            if isinstance(error, _TimeoutInterrupt):
                return TimedOut(location), progress
            return ExceptionRaised(error, location), progress
    return result, ExecutionProgress(counter.line_count, math.inf)


class _LineCounter:
    """Counts the lines of user code that run in the thread that created it."""

    def __init__(self, max_line_count: int) -> None:
        self.line_count = 0
        self._max_line_count = max_line_count
        self._deadline = monotonic() + TIMEOUT_SECONDS
        self._thread_id = threading.get_ident()

    def count_line(self, code: CodeType, *_: int) -> object:
        """Handle a LINE or JUMP event in code, and raise if the call must end."""
        is_user_code = _is_user_file(code.co_filename)
        if not is_user_code and code.co_name != "set_trace":
            return sys.monitoring.DISABLE
        if threading.get_ident() != self._thread_id:
            return None
        if not is_user_code:
            # pdb would cache the redirected streams, and ignore later breakpoints.
            # Unlike a replaced attribute, this covers `from pdb import set_trace`.
            _reject_interactive_call("pdb.set_trace")

        self.line_count += 1
        if self.line_count > self._max_line_count and monotonic() > self._deadline:
            raise _TimeoutInterrupt
        return None


@contextmanager
def _monitor_lines(callback: Callable[..., object]) -> Iterator[None]:
    """Call callback at each LINE event, and at each JUMP for a loop on one line.

    Unlike a trace function, callback stays installed after it raises, so it raises
    again inside a bare `except`.
    """
    monitoring = sys.monitoring
    tool_id = next(i for i in MONITORING_TOOL_IDS if monitoring.get_tool(i) is None)
    monitoring.use_tool_id(tool_id, "linreg.check")
    try:
        monitoring.register_callback(tool_id, monitoring.events.LINE, callback)
        monitoring.register_callback(tool_id, monitoring.events.JUMP, callback)
        monitoring.set_events(tool_id, monitoring.events.LINE | monitoring.events.JUMP)
        yield
    finally:
        monitoring.free_tool_id(tool_id)


@contextmanager
def _detach_console() -> Iterator[None]:
    """Discard output, empty stdin, and make input() and breakpoint() raise."""
    replacements = {
        (sys, "stdin"): io.StringIO(),
        (sys, "stdout"): io.StringIO(),
        (sys, "stderr"): io.StringIO(),
        (builtins, "input"): partial(_reject_interactive_call, "input"),
        (builtins, "breakpoint"): partial(_reject_interactive_call, "breakpoint"),
    }
    originals = {(module, name): getattr(module, name) for module, name in replacements}
    try:
        for (module, name), replacement in replacements.items():
            setattr(module, name, replacement)
        yield
    finally:
        for (module, name), original in originals.items():
            setattr(module, name, original)


def _reject_interactive_call(name: str, /, *_args: object, **_kwargs: object) -> Never:
    raise RuntimeError(f"{name}() cannot prompt during a check. Remove the call")


@cache
def _is_user_file(filename: str) -> bool:
    """Return whether filename is outside linreg, the standard library and packages."""
    path = Path(filename)
    return not (
        filename.startswith("<frozen ")
        or filename.endswith(CYTHON_SUFFIXES)
        or PACKAGE_DIRECTORY_NAMES.intersection(path.parts)
        or any(map(path.is_relative_to, LIBRARY_DIRECTORIES))
    )


def _find_last_user_frame(
    traceback: TracebackType | None,
) -> tuple[SourceLocation | None, int]:
    """Return the last line of user code in traceback, and its instruction offset."""
    location = None
    offset = 0
    while traceback is not None:
        code = traceback.tb_frame.f_code
        if _is_user_file(code.co_filename):
            line_number = traceback.tb_lineno or code.co_firstlineno
            linecache.checkcache(code.co_filename)  # the file may have been edited
            source = linecache.getline(code.co_filename, line_number).strip()
            location = SourceLocation(code.co_name, line_number, source)
            offset = traceback.tb_lasti
        traceback = traceback.tb_next
    return location, offset
