"""The public versions of the three lesson functions, which validate their input."""

import warnings
from collections.abc import Callable
from inspect import getdoc, signature

from linreg import cost, descent, gradient
from linreg._training import diagnostics
from linreg._training.least_squares import CostHessian, LeastSquaresSolution, Parameters
from linreg._training.result import Descent
from linreg._training.runner import run_descent
from linreg._utils.validation import (
    Numbers,
    validate_alpha,
    validate_inputs,
    validate_iteration_count,
    validate_min_magnitude,
)


def _inherit_docs_and_source[Wrapper: Callable[..., object]](
    lesson: Callable[..., object],
) -> Callable[[Wrapper], Wrapper]:
    """Give a wrapper lesson's docstring for help(), and its source for IPython's ??."""

    def decorate(wrapper: Wrapper) -> Wrapper:
        vars(wrapper).update(__signature__=signature(wrapper), __wrapped__=lesson)
        note = "This function calls the lesson's loop. The rest describes that loop:"
        wrapper.__doc__ = f"{getdoc(wrapper)}\n\n{note}\n\n{getdoc(lesson)}"
        return wrapper

    return decorate


@_inherit_docs_and_source(cost.compute_cost)
def compute_cost(x: Numbers, y: Numbers, w: float, b: float) -> float:
    """Return the cost J, half the mean squared error of w*x + b against y."""
    return cost.compute_cost(*validate_inputs(x, y, w, b))


@_inherit_docs_and_source(gradient.compute_gradient)
def compute_gradient(x: Numbers, y: Numbers, w: float, b: float) -> tuple[float, float]:
    """Return (dj_dw, dj_db), the partial derivatives of the cost J at w and b."""
    return gradient.compute_gradient(*validate_inputs(x, y, w, b))


@_inherit_docs_and_source(descent.gradient_descent)
def gradient_descent(
    x: Numbers,
    y: Numbers,
    w: float,
    b: float,
    alpha: float,
    num_iters: int | None = None,
    *,
    print_every: int | None = None,
) -> Descent:
    """Minimize the cost by formula (5), from w and b, at the learning rate alpha.

    Run exactly num_iters iterations or, without it, run until convergence to the
    least-squares line (ConvergenceError gives the cause if that is impossible).

    print_every=k prints every kth iteration: its gradient, and the resulting cost,
    w and b. Without it, a run of over two seconds shows its progress.

    The result is a Descent, which unpacks as w, b, J_history, p_history.
    """
    x, y, w, b = validate_inputs(x, y, w, b)
    alpha = validate_alpha(alpha)
    if print_every is not None:
        print_every = validate_iteration_count("print_every", print_every, minimum=1)
    if num_iters is None:
        return _run_until_converged(x, y, (w, b), alpha, print_every)

    num_iters = validate_iteration_count("num_iters", num_iters, minimum=0)
    max_alpha = CostHessian(x).max_alpha
    validate_min_magnitude("y", y)  # the result's summary needs std(y)
    run = run_descent(x, y, (w, b), alpha, num_iters, print_every)
    if alpha >= max_alpha:
        message = diagnostics.format_alpha_warning(run)
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return run


def _run_until_converged(
    x: list[float],
    y: list[float],
    start: Parameters,
    alpha: float,
    print_every: int | None,
) -> Descent:
    """Compute the iteration count that converges from start, and run it."""
    solution = LeastSquaresSolution(x, y)
    num_iters = diagnostics.plan_iteration_count(solution, start, alpha)
    run = run_descent(x, y, start, alpha, num_iters, print_every)
    if not solution.is_converged(run.w, run.b):
        explanation = diagnostics.explain_precision_loss(solution)
        raise diagnostics.ConvergenceError(f"The run did not converge. {explanation}")
    return run
