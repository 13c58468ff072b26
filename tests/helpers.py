"""Call library functions with their warnings ignored or their output captured."""

import contextlib
import io
import warnings

from linreg import gradient_descent


def run_without_warning(*args, **kwargs):
    """Call gradient_descent, and ignore its warning about alpha."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return gradient_descent(*args, **kwargs)


def capture_stdout(function, *args, **kwargs):
    """Call function, and return what it prints."""
    with contextlib.redirect_stdout(io.StringIO()) as stdout:
        function(*args, **kwargs)
    return stdout.getvalue()
