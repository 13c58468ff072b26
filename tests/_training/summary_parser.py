"""Parse a run's summary, warning or error, so that tests assert on values."""

import re
from enum import Enum
from typing import NamedTuple

from linreg import ConvergenceError
from tests.helpers import run_without_warning


class Status(Enum):
    """Each value is the start of a summary or an error."""

    CONVERGED = "Converged after"
    NEARLY_CONVERGED = "Nearly converged after"
    NOT_CONVERGED = "Not converged after"
    DIVERGING = "Diverging after"
    STOPPED = "Stopped after"
    OVERFLOWED = "The cost overflowed"
    OVER_ITERATION_LIMIT = "Convergence would take more"
    CANNOT_CONVERGE = "The run did not converge"


class Cause(Enum):
    """Each value is a pattern for one cause in the advice."""

    ALPHA_TOO_LARGE = "is too large"
    ALPHA_TOO_SMALL = "is small for this x"
    ALPHA_NEAR_LIMIT = "is close to max_alpha"
    BADLY_SCALED = "x is badly scaled"
    ROUNDING_ERROR = "rounding"
    TOO_FEW_ITERATIONS = "too few iterations|Another"


class Summary(NamedTuple):
    text: str
    status: Status | None
    causes: set[Cause]
    max_alpha: float | None
    recommended_alpha: float | None
    recommended_count: int | None  # iterations at recommended_alpha
    extra_count: int | None  # further iterations at the same alpha
    faster_alpha: float | None  # suggested beside BADLY_SCALED
    faster_direction: str | None
    standardized_alpha: float | None  # for a run on z
    recommends_fit: bool
    recommends_centering: bool


def parse_summary(run_or_error):
    text = str(run_or_error)

    def find_value(pattern, convert):
        match = re.search(pattern, text)
        return convert(match[1].replace(",", "")) if match else None

    return Summary(
        text,
        next((status for status in Status if text.startswith(status.value)), None),
        causes={cause for cause in Cause if re.search(cause.value, text)},
        max_alpha=find_value(r"must be below (\S+) ", float),
        recommended_alpha=find_value(r"Try alpha = (\S+) \(", float),
        recommended_count=find_value(r"\((\S+) iterations are enough", int),
        extra_count=find_value(r"Another (\S+) iterations are enough", int),
        faster_alpha=find_value(r"as many iterations: try alpha = (\S+)\. ", float),
        faster_direction=find_value(r"A (\w+) learning rate would", str),
        standardized_alpha=find_value(r"standardize\(x\) with alpha = (\S+),", float),
        recommends_fit="all fit(x, y)" in text,
        recommends_centering="Subtract the mean from x and from y" in text,
    )


def summarize_run(*args):
    """Return the Summary of gradient_descent(*args), or of its ConvergenceError."""
    try:
        return parse_summary(run_without_warning(*args))
    except ConvergenceError as error:
        return parse_summary(error)
