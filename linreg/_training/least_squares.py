"""The cost's Hessian and least-squares solution, which determine convergence."""

import math
import statistics
from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

from linreg._utils.validation import (
    MAX_ITERATIONS,
    Numbers,
    validate_column,
    validate_min_magnitude,
)
from linreg.cost import compute_cost

type Parameters = tuple[float, float]  # (w, b)

# RMS distances from the least-squares line, as fractions of std(y).
CONVERGENCE_TOLERANCE = 1e-6
TARGET_TOLERANCE = 1e-10  # the margin to CONVERGENCE_TOLERANCE absorbs rounding error
FALLBACK_TOLERANCE = 0.99 * CONVERGENCE_TOLERANCE  # if the target takes too long
NEAR_CONVERGENCE_TOLERANCE = 0.01  # too small to see in a plot


def max_alpha(x: Numbers) -> float:
    """Return the learning rate below which gradient descent converges on this x.

    The cost surface over (w, b) is convex, or bowl-shaped. Along a direction in which
    its curvature is λ, one step multiplies the distance from the minimum by 1 - α·λ.
    Above α = 1/λ the step overshoots the minimum, and at α = 2/λ the distance no
    longer shrinks. Above that, it grows with each step. So the limit is 2/λ for the
    greatest curvature. That λ is the larger eigenvalue of the Hessian, the matrix of
    the cost's second derivatives, which does not depend on y:

        H = | mean(x²)  mean(x) |
            | mean(x)   1       |

    For a loop on the mean squared error, whose gradient is twice that of J, halve
    the limit. For a loop that sums the gradient and takes no mean, divide it by m.

    >>> round(max_alpha([1, 2]), 5)
    0.58359
    """
    return CostHessian(validate_column("x", x)).max_alpha


def compute_mean_and_std(name: str, values: list[float]) -> tuple[float, float]:
    """Return the mean of values and their std, which is 0 if only rounding error."""
    validate_min_magnitude(name, values)
    m = len(values)
    mean = math.fsum(values) / m
    std = math.dist(values, (mean,) * m) / math.sqrt(m)  # dist is √Σ(value - mean)²
    is_rounding_error = std <= 4 * math.ulp(mean)
    return mean, 0.0 if is_rounding_error else std


class CostHessian:
    """The second derivatives of the cost over (w, b), which depend on x alone."""

    def __init__(self, x: list[float]) -> None:
        self.mean_x, self.std_x = compute_mean_and_std("x", x)
        self.mean_square_x = self.mean_x**2 + self.std_x**2

        half_trace = (self.mean_square_x + 1) / 2
        determinant = self.std_x**2
        self.max_eigenvalue = half_trace + math.hypot(half_trace - 1, self.mean_x)
        self.min_eigenvalue = determinant / self.max_eigenvalue
        self.max_alpha = 2 / self.max_eigenvalue

    @property
    def is_x_constant(self) -> bool:
        """Whether x is constant, in which case the cost has no unique minimum."""
        return self.std_x == 0


class LeastSquaresSolution:
    """The w and b of minimum cost, in closed form.

    They give the iteration count, the summary and the plots, but never a run's result.

    A flat cost or a small gradient does not prove convergence if x is ill-conditioned.
    So the criterion is the RMS distance from the least-squares line: the root mean
    square, over the examples, of the difference between the two lines' predictions.
    """

    def __init__(self, x: list[float], y: list[float]) -> None:
        self.hessian = CostHessian(x)
        self.mean_y, std_y = compute_mean_and_std("y", y)
        self.y_scale = std_y or abs(self.mean_y) or 1.0  # the unit of the tolerances
        self.x_scale = max(map(abs, x)) or 1.0  # the largest factor of w

        # Center the data, so that a large mean causes no loss of precision.
        mean_x = self.hessian.mean_x
        centered_x = [x_i - mean_x for x_i in x]
        centered_y = [y_i - self.mean_y for y_i in y]
        if self.hessian.is_x_constant:
            self.w, centered_b = 0.0, 0.0  # every w has a minimum, so choose 0
        else:
            # centered_b differs from 0 only by the rounding error in the two means.
            self.w, centered_b = statistics.linear_regression(centered_x, centered_y)
        cost = compute_cost(centered_x, centered_y, self.w, centered_b)
        self.cost = self.zero_negligible_cost(cost)
        self._f_at_mean_x = Fraction(self.mean_y) + Fraction(centered_b)
        self.b = float(self._f_at_mean_x - Fraction(self.w) * Fraction(mean_x))

    def zero_negligible_cost(self, cost: float) -> float:
        """Return cost, or 0 if rounding error and TARGET_TOLERANCE account for it."""
        rmse = math.sqrt(2 * cost)
        return cost if rmse > 10 * TARGET_TOLERANCE * self.y_scale else 0.0

    @cached_property
    def _f_at_mean_x_terms(self) -> tuple[float, float]:
        """Two floats whose sum is the least-squares prediction at mean(x)."""
        return self.mean_y, float(self._f_at_mean_x - Fraction(self.mean_y))

    def _compute_distance_components(self, w: float, b: float) -> tuple[float, float]:
        """Return the two orthogonal components of the RMS distance of w*x + b.

        mean_offset is the difference in prediction at mean(x). Its large terms cancel,
        so it needs the extended precision of sumprod. slope_offset is the difference
        in w, times std(x).
        """
        mean_y, centered_b = self._f_at_mean_x_terms
        factors = self.hessian.mean_x, 1.0, -1.0, -1.0
        mean_offset = math.sumprod((w, b, mean_y, centered_b), factors)
        slope_offset = (w - self.w) * self.hessian.std_x
        return mean_offset, slope_offset

    def compute_rms_distance(self, w: float, b: float) -> float:
        """Return the RMS distance of w*x + b from the least-squares line."""
        return math.hypot(*self._compute_distance_components(w, b))

    def compute_line_cost(self, w: float, b: float) -> float:
        """Return J(w, b), which is the minimum plus half the squared RMS distance."""
        distance = self.compute_rms_distance(w, b)
        return self.cost + distance * distance / 2

    def is_converged(self, w: float, b: float) -> bool:
        """Return whether the minimum is unique, and w and b are within tolerance."""
        if self.hessian.is_x_constant:
            return False
        return self.compute_rms_distance(w, b) <= CONVERGENCE_TOLERANCE * self.y_scale

    def count_iterations_to_converge(self, start: Parameters, alpha: float) -> int:
        """Return the iterations needed from start, or MAX_ITERATIONS + 1 if more.

        They reach TARGET_TOLERANCE if MAX_ITERATIONS allows. It may not when y is
        proportional to a large x: a few iterations converge, and the remaining
        distance then decays very slowly.
        """
        count = self._count_iterations_to_tolerance(TARGET_TOLERANCE, start, alpha)
        if count <= MAX_ITERATIONS:
            return count
        if self.is_converged(*start):
            return 0
        return self._count_iterations_to_tolerance(FALLBACK_TOLERANCE, start, alpha)

    def _count_iterations_to_tolerance(
        self, tolerance: float, start: Parameters, alpha: float
    ) -> int:
        """Return the first count within tolerance, or MAX_ITERATIONS + 1 if none is."""
        predict_distance = self.make_distance_predictor(start, alpha)

        def is_within_tolerance(iteration_count: int) -> bool:
            return predict_distance(iteration_count) <= tolerance * self.y_scale

        return bisect_left(range(MAX_ITERATIONS + 1), True, key=is_within_tolerance)

    def make_distance_predictor(
        self, start: Parameters, alpha: float
    ) -> Callable[[int], float]:
        """Return a function from an iteration count to the RMS distance after it.

        A rotation projects start's distance onto the Hessian's two eigenvectors. Each
        iteration multiplies a projection by 1 - α·λ, where λ is its eigenvalue.
        alpha must be below max_alpha.
        """
        hessian = self.hessian
        mean_x, std_x = hessian.mean_x, hessian.std_x
        mean_offset, slope_offset = self._compute_distance_components(*start)
        angle = math.atan2(2 * std_x * mean_x, std_x**2 - mean_x**2 - 1) / 2
        fast_component = slope_offset * math.cos(angle) + mean_offset * math.sin(angle)
        slow_component = mean_offset * math.cos(angle) - slope_offset * math.sin(angle)
        fast_factor = 1 - alpha * hessian.max_eigenvalue
        slow_factor = 1 - alpha * hessian.min_eigenvalue

        def predict_distance(iteration_count: int) -> float:
            return math.hypot(
                fast_component * fast_factor**iteration_count,
                slow_component * slow_factor**iteration_count,
            )

        return predict_distance
