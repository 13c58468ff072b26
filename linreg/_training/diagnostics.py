"""The convergence status of a run, the cause of a failure, and the advice for it."""

import math
from decimal import ROUND_DOWN, ROUND_UP
from enum import Enum, auto
from typing import TYPE_CHECKING

from linreg._training.least_squares import (
    CONVERGENCE_TOLERANCE,
    NEAR_CONVERGENCE_TOLERANCE,
    LeastSquaresSolution,
    Parameters,
)
from linreg._utils.formatting import (
    RELATIVE_ROUNDING_ERROR,
    format_number,
    round_significant,
)
from linreg._utils.validation import MAX_ITERATIONS, validate_nonconstant_x
from linreg.cost import compute_cost

if TYPE_CHECKING:
    from linreg._training.result import Descent

# x is ill-conditioned if the recommended alpha needs more iterations than this.
ILL_CONDITIONED_ITERATION_COUNT = 50_000

# The advice is to keep alpha and run longer if that takes at most this many more
# iterations, or at most this multiple of the count at the recommended alpha.
MAX_EXTRA_ITERATIONS = 1000
MAX_SLOWDOWN_FACTOR = 10

# Half of max_alpha removes the component of the larger eigenvalue in one step. But it
# is also the limit for a loop on the mean squared error, so recommend a little less.
RECOMMENDED_ALPHA_FRACTION = 0.45

# The magnitude of y or b, in standard deviations of y, up to which rounding error stays
# below CONVERGENCE_TOLERANCE over MAX_ITERATIONS.
MAX_OFFSET_RATIO = 1e5

# The alpha that fit uses, and that advice gives, on z-scores. Their max_alpha is 2.
STANDARDIZED_ALPHA = RECOMMENDED_ALPHA_FRACTION * 2

DIVERGENCE_EFFECT = "Each step overshoots the minimum by more than the last."


class ConvergenceError(ArithmeticError):
    """Gradient descent overflowed or cannot converge. The message gives the cause."""


class ConvergenceStatus(Enum):
    """How a run ended. The value is the start of its summary."""

    CONVERGED = "Converged"
    NEARLY_CONVERGED = "Nearly converged"
    NOT_CONVERGED = "Not converged"
    DIVERGING = "Diverging"
    STOPPED = "Stopped"  # x is constant, so there is no unique minimum


class SlowdownCause(Enum):
    """The main reason why convergence is slow."""

    PRECISION_LOSS = auto()
    ILL_CONDITIONED = auto()
    ALPHA_NEAR_LIMIT = auto()
    ALPHA_TOO_SMALL = auto()


DATA_CAUSES = SlowdownCause.PRECISION_LOSS, SlowdownCause.ILL_CONDITIONED


def get_status(run: Descent) -> ConvergenceStatus:
    """Return how run ended."""
    solution = run.solution
    if run.converged:
        return ConvergenceStatus.CONVERGED
    if _is_alpha_unstable(run) and _is_cost_increasing(run):
        return ConvergenceStatus.DIVERGING
    if solution.hessian.is_x_constant:
        return ConvergenceStatus.STOPPED
    distance = solution.compute_rms_distance(run.w, run.b)
    if distance <= NEAR_CONVERGENCE_TOLERANCE * solution.y_scale:
        return ConvergenceStatus.NEARLY_CONVERGED
    return ConvergenceStatus.NOT_CONVERGED


def _is_alpha_unstable(run: Descent) -> bool:
    return not run.standardized and run.alpha >= run.solution.hessian.max_alpha


def _is_cost_increasing(run: Descent) -> bool:
    """Return whether run's last step raised the cost by more than rounding error."""
    costs = run.J_history
    previous = costs[-2] if len(costs) > 1 else compute_cost(run.x, run.y, *run.start)
    return run.cost > previous * (1 + 100 * RELATIVE_ROUNDING_ERROR)


def _classify_slowdown(
    solution: LeastSquaresSolution, start: Parameters, alpha: float
) -> SlowdownCause:
    """Return the cause of slow convergence. No alpha removes one of DATA_CAUSES."""
    if not _can_fit_converge(solution):
        return SlowdownCause.PRECISION_LOSS
    if _count_recommended_iterations(solution, start) > ILL_CONDITIONED_ITERATION_COUNT:
        return SlowdownCause.ILL_CONDITIONED
    if alpha > solution.hessian.max_alpha / 2:
        return SlowdownCause.ALPHA_NEAR_LIMIT
    return SlowdownCause.ALPHA_TOO_SMALL


def plan_iteration_count(
    solution: LeastSquaresSolution, start: Parameters, alpha: float
) -> int:
    """Return the iteration count for a run without num_iters, or raise the cause."""
    validate_nonconstant_x(solution.hessian.mean_x, solution.hessian.std_x)
    if alpha >= solution.hessian.max_alpha:
        effect = "Above that, each step overshoots the minimum by more than the last."
        raise ConvergenceError(explain_unstable_alpha(solution, start, alpha, effect))
    iteration_count = solution.count_iterations_to_converge(start, alpha)
    if iteration_count <= MAX_ITERATIONS:
        return iteration_count
    cause = _classify_slowdown(solution, start, alpha)
    raise ConvergenceError(
        f"Convergence would take more than {MAX_ITERATIONS:,} iterations. "
        f"{_explain_slowdown(cause, solution, start, alpha)} "
        "To run it anyway, pass num_iters."
    )


def get_advice(run: Descent, status: ConvergenceStatus) -> str | None:
    """Return the cause of run's status and the fix, or None if none is needed."""
    if _is_alpha_unstable(run):
        return format_alpha_warning(run)
    if status in (ConvergenceStatus.CONVERGED, ConvergenceStatus.STOPPED):
        return None

    # In exact arithmetic, fit and any run of required_count iterations converge.
    solution, start, alpha = run.solution, run.start, run.alpha
    if run.standardized:
        return explain_precision_loss(solution)
    required_count = solution.count_iterations_to_converge(start, alpha)
    if len(run.J_history) >= required_count:
        return explain_precision_loss(solution)

    cause = _classify_slowdown(solution, start, alpha)
    if status is ConvergenceStatus.NOT_CONVERGED:
        return _explain_nonconvergence(run, cause, required_count)
    if cause in DATA_CAUSES:  # the predictions are close, but b may not be
        return _explain_slowdown(cause, solution, start, alpha)
    return None


def format_alpha_warning(run: Descent) -> str:
    """Explain the alpha of a run that finished at or above max_alpha."""
    effect = "The cost has not increased yet."
    if _is_cost_increasing(run):
        effect = DIVERGENCE_EFFECT
    return explain_unstable_alpha(run.solution, run.start, run.alpha, effect)


def format_max_alpha(max_alpha: float) -> str:
    """Format max_alpha rounded down, so that the printed value converges."""
    return format_number(round_significant(max_alpha * 0.9999, 3, ROUND_DOWN))


def explain_unstable_alpha(
    solution: LeastSquaresSolution, start: Parameters, alpha: float, effect: str
) -> str:
    """Explain an alpha at or above max_alpha, with effect as the second sentence."""
    limit = format_max_alpha(solution.hessian.max_alpha)
    explanation = (
        f"The learning rate alpha = {format_number(alpha, 12)} is too large: "
        f"for this x it must be below {limit} (see max_alpha). {effect}"
    )
    if solution.hessian.is_x_constant or solution.is_converged(*start):
        return explanation  # no other alpha would get closer to a unique minimum
    cause = _classify_slowdown(solution, start, alpha)
    if cause in DATA_CAUSES:
        return f"{explanation} {_explain_slowdown(cause, solution, start, alpha)}"
    return f"{explanation} {_format_recommendation(solution, start)}"


def explain_precision_loss(solution: LeastSquaresSolution) -> str:
    """Explain that rounding error prevents convergence to solution."""
    fix = "Call fit(x, y)."
    if not _can_fit_converge(solution):
        fix = "Subtract the mean from x and from y, then call fit(x, y)."
    return (
        "The values are so large, relative to their standard deviation, that "
        f"rounding error can prevent convergence. {fix}"
    )


def _explain_nonconvergence(
    run: Descent, cause: SlowdownCause, required_count: int
) -> str:
    """Recommend more iterations for run if that is practical, or else explain cause."""
    solution, start = run.solution, run.start
    iteration_count = len(run.J_history)
    extra_count = _round_up_iteration_count(required_count - iteration_count)
    max_count = MAX_SLOWDOWN_FACTOR * _count_recommended_iterations(solution, start)
    is_alpha_adequate = cause not in DATA_CAUSES and required_count <= max_count
    if (
        cause is not SlowdownCause.PRECISION_LOSS
        and (extra_count <= MAX_EXTRA_ITERATIONS or is_alpha_adequate)
        and iteration_count + extra_count < MAX_ITERATIONS
    ):
        if _has_large_offset(solution):
            return "The run has too few iterations. To converge, call fit(x, y)."
        return (
            f"Another {extra_count:,} iterations are enough to converge. "
            "Or call fit(x, y)."
        )

    explanation = _explain_slowdown(cause, solution, start, run.alpha)
    # With an ill-conditioned x, alpha can be a second cause.
    if cause is SlowdownCause.ILL_CONDITIONED and (hint := _suggest_faster_alpha(run)):
        return f"{hint} {explanation}"
    return explanation


def _explain_slowdown(
    cause: SlowdownCause,
    solution: LeastSquaresSolution,
    start: Parameters,
    alpha: float,
) -> str:
    """Return the message for cause, with its fix."""
    match cause:
        case SlowdownCause.PRECISION_LOSS:
            return explain_precision_loss(solution)
        case SlowdownCause.ILL_CONDITIONED:
            mean = format_number(solution.hessian.mean_x, 4)
            std = format_number(solution.hessian.std_x, 4)
            return (
                f"x is badly scaled (mean {mean}, standard deviation {std}), so "
                "convergence is slow even at a good learning rate. Apply feature "
                "scaling: run on the z from standardize(x) with "
                f"alpha = {STANDARDIZED_ALPHA}, or call fit(x, y), which does both."
            )
        case SlowdownCause.ALPHA_NEAR_LIMIT:
            problem = "close to max_alpha(x), so w and b oscillate and"
        case SlowdownCause.ALPHA_TOO_SMALL:
            problem = "small for this x, so"
    return (
        f"The learning rate alpha = {format_number(alpha, 12)} is {problem} "
        f"convergence is slow. {_format_recommendation(solution, start)}"
    )


def _suggest_faster_alpha(run: Descent) -> str | None:
    """Suggest the recommended alpha if it would at least halve run's RMS distance."""
    solution = run.solution
    iteration_count = len(run.J_history)
    recommended_alpha = _recommend_alpha(solution)
    predict_current = solution.make_distance_predictor(run.start, run.alpha)
    predict_recommended = solution.make_distance_predictor(run.start, recommended_alpha)
    if predict_recommended(iteration_count) > predict_current(iteration_count) / 2:
        return None
    direction = "larger" if recommended_alpha > run.alpha else "smaller"
    return (
        f"A {direction} learning rate would get closer in as many iterations: "
        f"try alpha = {format_number(recommended_alpha)}."
    )


def _format_recommendation(solution: LeastSquaresSolution, start: Parameters) -> str:
    """Recommend an alpha and an iteration count that converge from start."""
    if _has_large_offset(solution):
        return "Call fit(x, y)."
    alpha = format_number(_recommend_alpha(solution))
    count = _round_up_iteration_count(_count_recommended_iterations(solution, start))
    return f"Try alpha = {alpha} ({count:,} iterations are enough), or call fit(x, y)."


def _recommend_alpha(solution: LeastSquaresSolution) -> float:
    alpha = RECOMMENDED_ALPHA_FRACTION * solution.hessian.max_alpha
    return round_significant(alpha, 2, ROUND_DOWN)


def _count_recommended_iterations(
    solution: LeastSquaresSolution, start: Parameters
) -> int:
    """Return the iterations that converge from start at the recommended alpha."""
    return solution.count_iterations_to_converge(start, _recommend_alpha(solution))


def _round_up_iteration_count(count: int) -> int:
    """Round count up to two significant digits, for "N iterations are enough".

    The result is at least 2, so that the plural in that message is correct.
    """
    return int(round_significant(max(count, 2), 2, ROUND_UP))


def _has_large_offset(solution: LeastSquaresSolution) -> bool:
    """Return whether rounding error can accumulate, so no count is sure to converge."""
    offset = max(abs(solution.mean_y), abs(solution.b))
    return offset > MAX_OFFSET_RATIO * solution.y_scale


def _can_fit_converge(solution: LeastSquaresSolution) -> bool:
    """Return whether fit is guaranteed to converge to solution.

    fit iterates on centered data, and has large terms only in b = mean_y - w*mu. Each
    of those three terms has a rounding error of up to half a unit in the last place.
    """
    terms = solution.mean_y, solution.w * solution.hessian.mean_x, solution.b
    max_error = sum(math.ulp(term) / 2 for term in terms)
    return max_error < CONVERGENCE_TOLERANCE * solution.y_scale
