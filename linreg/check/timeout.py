"""Run user code with a timeout, and locate its failures."""

import linecache
import math
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from time import monotonic
from types import CodeType, TracebackType
from typing import NamedTuple

import linreg
from linreg.check.console import detach_console, reject_interactive_call

TIMEOUT_SECONDS = 1

# Debuggers, coverage tools and profilers use the other sys.monitoring ids.
MONITORING_TOOL_IDS = (3, 4, 5)

STDLIB_DIRECTORY = Path(os.__file__).parent
PDB_PATH = STDLIB_DIRECTORY / "pdb.py"
LIBRARY_DIRECTORIES = (STDLIB_DIRECTORY, Path(linreg.__file__).parent)
PACKAGE_DIRECTORY_NAMES = {"site-packages", "dist-packages"}
CYTHON_SUFFIXES = (".pyx", ".pxd", ".pxi")  # their frames have relative file names


class SourceLocation(NamedTuple):
    """A line of user code."""

    function_name: str
    line_number: int
    source: str  # empty if Python has not kept the source


class ExceptionRaised(NamedTuple):
    """The call raised an exception."""

    error: BaseException
    locations: list[SourceLocation]  # the innermost, if any user code was running


class TimedOut(NamedTuple):
    """The call was interrupted by the timeout."""

    locations: list[SourceLocation]  # outermost first


class ExecutionProgress(NamedTuple):
    """How much user code ran. A greater value means that more of it ran."""

    line_count: int
    instruction_offset: float  # within the last line's function; inf if it returned


class _TimeoutInterrupt(BaseException):
    """Ends a call. It is not an Exception, so `except Exception` does not catch it."""


def call_with_timeout[Result](
    call: Callable[[], Result], max_loop_count: int
) -> tuple[Result | ExceptionRaised | TimedOut, ExecutionProgress]:
    """Return call()'s result, or the exception or timeout that ended it.

    It times out once it exceeds both max_loop_count loop iterations and
    TIMEOUT_SECONDS. Only loops in user code count, so a slow import does not time out.
    """
    with detach_console():
        monitor = _ExecutionMonitor(max_loop_count)
        try:
            with monitor.install_callbacks():
                result = call()
        except (Exception, SystemExit, _TimeoutInterrupt) as error:
            locations, offset = _list_user_frames(error.__traceback__)
            progress = ExecutionProgress(monitor.line_count, offset)
            if isinstance(error, _TimeoutInterrupt):
                return TimedOut(_select_timeout_locations(locations)), progress
            return ExceptionRaised(error, locations[-1:]), progress
    return result, ExecutionProgress(monitor.line_count, math.inf)


class _ExecutionMonitor:
    """Counts the lines and loop iterations of user code, in the creating thread."""

    def __init__(self, max_loop_count: int) -> None:
        self.line_count = 0
        self._remaining_loop_count = max_loop_count
        self._deadline = monotonic() + TIMEOUT_SECONDS
        self._thread_id = threading.get_ident()

    @contextmanager
    def install_callbacks(self) -> Iterator[None]:
        """Monitor the block. Unlike a trace function, a callback that raises stays.

        So the timeout is raised again after a bare `except`.
        """
        monitoring = sys.monitoring
        events = monitoring.events
        tool_id = next(i for i in MONITORING_TOOL_IDS if monitoring.get_tool(i) is None)
        monitoring.use_tool_id(tool_id, "linreg.check")
        try:
            monitoring.register_callback(tool_id, events.LINE, self._count_line)
            monitoring.register_callback(tool_id, events.JUMP, self._count_loop)
            monitoring.set_events(tool_id, events.LINE | events.JUMP)
            yield
        finally:
            monitoring.free_tool_id(tool_id)

    def _count_line(self, code: CodeType, _line_number: int) -> object:
        """Count a line of user code, or reject a call of pdb's set_trace."""
        is_pdb = code.co_name == "set_trace" and Path(code.co_filename) == PDB_PATH
        if not is_pdb and not _is_user_file(code.co_filename):
            return sys.monitoring.DISABLE
        if threading.get_ident() == self._thread_id:
            if is_pdb:
                # pdb would cache the replaced streams, and ignore later breakpoints.
                # Unlike a replaced attribute, this covers `from pdb import set_trace`.
                reject_interactive_call("pdb.set_trace")
            self.line_count += 1
        return None

    def _count_loop(self, code: CodeType, source: int, destination: int) -> object:
        """Count a backward jump, which is one loop iteration, and raise any timeout.

        An exception at a jump runs `finally` and `__exit__`. One at a line may not.
        """
        if destination > source or not _is_user_file(code.co_filename):
            return sys.monitoring.DISABLE
        if threading.get_ident() == self._thread_id:
            self._remaining_loop_count -= 1
            if self._remaining_loop_count < 0 and monotonic() > self._deadline:
                raise _TimeoutInterrupt
        return None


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


def _list_user_frames(
    traceback: TracebackType | None,
) -> tuple[list[SourceLocation], int]:
    """Return each line of user code in traceback, and the last one's offset."""
    locations = []
    offset = 0
    while traceback is not None:
        code = traceback.tb_frame.f_code
        if _is_user_file(code.co_filename):
            line_number = traceback.tb_lineno or code.co_firstlineno
            linecache.checkcache(code.co_filename)  # the file may have been edited
            source = linecache.getline(code.co_filename, line_number).strip()
            locations.append(SourceLocation(code.co_name, line_number, source))
            offset = traceback.tb_lasti
        traceback = traceback.tb_next
    return locations, offset


def _select_timeout_locations(locations: list[SourceLocation]) -> list[SourceLocation]:
    """Return the innermost of locations, after the outermost that is not a lambda.

    The innermost may be a correct function that an infinite loop calls.
    """
    callers = [item for item in locations[:-1] if item.function_name != "<lambda>"]
    return callers[:1] + locations[-1:]
