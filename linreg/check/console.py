"""Keep user code from printing or prompting while it is checked."""

import builtins
import io
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Never, TextIO

# The console is global to the process. The lock is reentrant, as user code may itself
# call check.
_CONSOLE_LOCK = threading.RLock()


class _MutedStream(io.StringIO):
    """Forwards to stream except during a check, as a logging handler may keep it."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._stream = stream

    def write(self, text: str) -> int:
        return len(text) if _CONSOLE_LOCK.locked() else self._stream.write(text)

    def flush(self) -> None:
        if not _CONSOLE_LOCK.locked():
            self._stream.flush()


@contextmanager
def detach_console() -> Iterator[None]:
    """Discard output, empty stdin, and make input() and breakpoint() raise."""
    with _CONSOLE_LOCK:
        replacements = {
            (sys, "stdin"): io.StringIO(),
            (sys, "stdout"): _MutedStream(sys.stdout),
            (sys, "stderr"): _MutedStream(sys.stderr),
            (builtins, "input"): partial(reject_interactive_call, "input"),
            (builtins, "breakpoint"): partial(reject_interactive_call, "breakpoint"),
        }
        originals = {target: getattr(*target) for target in replacements}
        try:
            for (module, name), replacement in replacements.items():
                setattr(module, name, replacement)
            yield
        finally:
            for (module, name), original in originals.items():
                setattr(module, name, original)


def reject_interactive_call(name: str, /, *_args: object, **_kwargs: object) -> Never:
    raise RuntimeError(f"{name}() cannot prompt during a check. Remove the call")
