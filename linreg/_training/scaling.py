"""Feature scaling: standardize x, run gradient descent, and undo the scaling.

When the mean of x is far from 0, or its standard deviation is far from 1, the cost's
contours are long, narrow ellipses. An alpha that is stable across them makes slow
progress along them. On z-scores they are circles, so each step points at the minimum.
"""

from linreg._training.diagnostics import STANDARDIZED_ALPHA
from linreg._training.least_squares import Parameters, compute_mean_and_std
from linreg._training.result import Descent
from linreg._training.runner import run_descent
from linreg._utils.arrays import ArrayLike, to_float_array
from linreg._utils.validation import (
    Numbers,
    validate_column,
    validate_examples,
    validate_nonconstant_x,
)

# On z-scores both eigenvalues are 1, so an iteration at STANDARDIZED_ALPHA multiplies
# the distance from the minimum by 0.1. That gains a digit, and a float has at most 17.
FIT_ITERATION_COUNT = 17


def standardize(x: Numbers) -> tuple[ArrayLike, float, float]:
    """Return (z, mu, sigma). The z-scores z have mean 0 and standard deviation 1.

        z[i] = (x[i] - mu) / sigma

    mu is the mean of x, and sigma is its population standard deviation. z is a
    float64 array if x is a NumPy array or a pandas object, and otherwise a list.

    A line fitted to z expects z. So scale any new x with this same mu and sigma
    before you predict: w * (x - mu) / sigma + b.

    >>> standardize([1000, 1000, 3000, 3000])
    ([-1.0, -1.0, 1.0, 1.0], 2000.0, 1000.0)
    """
    return _standardize_column(validate_column("x", x), to_float_array(x))


def _standardize_column(
    x: list[float], x_array: ArrayLike = None
) -> tuple[ArrayLike, float, float]:
    """Standardize a validated x. If x_array is given, z is an array too."""
    mu, sigma = compute_mean_and_std("x", x)
    validate_nonconstant_x(mu, sigma)
    if x_array is not None:
        return (x_array - mu) / sigma, mu, sigma
    return [(x_i - mu) / sigma for x_i in x], mu, sigma


def fit(x: Numbers, y: Numbers) -> Descent:
    """Return the least-squares line by gradient descent, in the units of x and y.

    Gradient descent runs on z and on y minus its mean, and finds w_z and b_z.
    Substituting z = (x - mu) / sigma gives the same line in terms of x:

        y - mean_y = w_z · (x - mu) / sigma + b_z
                 y = (w_z / sigma) · x + (b_z + mean_y - (w_z / sigma) · mu)

    >>> run = fit([1000, 2000], [300, 500])
    >>> run.w, run.b
    (0.2, 100.0)
    """
    x, y = validate_examples(x, y)
    z, mu, sigma = _standardize_column(x)
    mean_y, _ = compute_mean_and_std("y", y)
    centered_y = [y_i - mean_y for y_i in y]

    run = run_descent(
        z, centered_y, (0.0, 0.0), STANDARDIZED_ALPHA, FIT_ITERATION_COUNT
    )

    def unscale_parameters(w_z: float, b_z: float) -> Parameters:
        w = w_z / sigma
        return w, b_z + mean_y - w * mu

    start = unscale_parameters(*run.start)
    p_history = [unscale_parameters(w_z, b_z) for w_z, b_z in run.p_history]
    w, b = p_history[-1]
    # The scaling changes no example's error, so the costs stay as they are.
    return Descent(
        w,
        b,
        run.cost,
        STANDARDIZED_ALPHA,
        start,
        run.J_history,
        p_history,
        x,
        y,
        standardized=True,
    )
