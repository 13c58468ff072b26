"""Compute the expected outputs under each cost convention, and compare with them."""

import math
from typing import NamedTuple

from linreg.check.cases import CallArguments
from linreg.check.execution import CallResult
from linreg.check.mistakes import MistakeId
from linreg.check.specs import COST_SPEC, GRADIENT_SPEC, FunctionSpec
from linreg.cost import compute_cost
from linreg.descent import gradient_descent
from linreg.gradient import compute_gradient

MATCH_DIGITS = 6  # significant digits to which actual and expected must agree


class CostConvention(NamedTuple):
    """A cost function that is a multiple of J."""

    name: str
    is_halved: bool
    is_mean: bool

    def compute_scale_factor(self, m: int) -> int:
        """Return the ratio of this cost to J, on m examples."""
        factor = 1 if self.is_halved else 2
        return factor if self.is_mean else factor * m

    @property
    def scale_expression(self) -> str:
        """The scale factor as code, such as "2*m"."""
        factors = []
        if not self.is_halved:
            factors.append("2")
        if not self.is_mean:
            factors.append("m")
        return "*".join(factors)

    @property
    def mistake_ids(self) -> list[MistakeId]:
        """The mistakes that turn J into this cost."""
        mistake_ids = []
        if not self.is_mean:
            mistake_ids.append(MistakeId.NO_MEAN)
        if not self.is_halved:
            mistake_ids.append(MistakeId.DOUBLED)
        return mistake_ids


HALF_MSE = CostConvention("half the mean squared error", is_halved=True, is_mean=True)
COST_CONVENTIONS = [
    HALF_MSE,
    CostConvention("the mean squared error (MSE)", is_halved=False, is_mean=True),
    CostConvention("half the sum of squared errors", is_halved=True, is_mean=False),
    CostConvention("the sum of squared errors (SSE)", is_halved=False, is_mean=False),
]


class Mismatch(NamedTuple):
    """An output that differs from its expected value."""

    output_name: str
    actual: float
    expected: float


def compute_expected_outputs(
    spec: FunctionSpec, arguments: CallArguments, convention: CostConvention = HALF_MSE
) -> list[float]:
    """Return the lessons' outputs for arguments, scaled to convention."""
    x, y, w, b, alpha, num_iters = arguments
    factor = convention.compute_scale_factor(len(x))
    if spec is COST_SPEC:
        return [factor * compute_cost(x, y, w, b)]
    if spec is GRADIENT_SPEC:
        dj_dw, dj_db = compute_gradient(x, y, w, b)
        return [factor * dj_dw, factor * dj_db]
    w, b, _, _ = gradient_descent(x, y, w, b, factor * alpha, num_iters)
    return [w, b]


def find_mismatches(
    spec: FunctionSpec, result: CallResult, convention: CostConvention = HALF_MSE
) -> list[Mismatch]:
    """Return each output of result that differs from its expected value."""
    expected_outputs = compute_expected_outputs(spec, result.arguments, convention)
    rows = zip(spec.output_names, result.outputs, expected_outputs, strict=True)
    return [
        Mismatch(name, actual, expected)
        for name, actual, expected in rows
        if not is_close(actual, expected)
    ]


def is_close(first: float, second: float) -> bool:
    """Return whether first and second agree to MATCH_DIGITS, or are both NaN."""
    if math.isnan(first) and math.isnan(second):
        return True
    return math.isclose(first, second, rel_tol=10**-MATCH_DIGITS)


def all_close(first: list[float], second: list[float]) -> bool:
    return all(map(is_close, first, second, strict=True))
