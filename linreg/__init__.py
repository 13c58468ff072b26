"""Learn linear regression with one variable, f = w*x + b, by gradient descent.

Read cost.py, gradient.py, descent.py and chain_rule.py, in that order. The names
here run those same loops, with input validation and display around them.
"""

from linreg import chain_rule
from linreg._plotting.descent_plot import plot_descent
from linreg._plotting.history_plot import plot_history
from linreg._plotting.step_plot import plot_step
from linreg._training.api import (
    compute_cost,
    compute_gradient,
    gradient_descent,
)
from linreg._training.diagnostics import ConvergenceError
from linreg._training.least_squares import max_alpha
from linreg._training.result import Descent
from linreg._training.scaling import fit, standardize
from linreg._worksheets.by_hand import by_hand
lazy from linreg import check

__all__ = [
    "ConvergenceError",
    "Descent",
    "by_hand",
    "chain_rule",
    "check",
    "compute_cost",
    "compute_gradient",
    "fit",
    "gradient_descent",
    "max_alpha",
    "plot_descent",
    "plot_history",
    "plot_step",
    "standardize",
]
