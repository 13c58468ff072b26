"""Test a cost, gradient, step or descent function, and diagnose its mistakes.

    check.cost(function)      function(x, y, w, b) returns J
    check.gradient(function)  function(x, y, w, b) returns dj_dw, dj_db
    check.step(function)      function(x, y, w, b, alpha) takes one step
    check.descent(function)   function(x, y, w, b, alpha, num_iters) runs the loop

A step and a descent return w and b. Each check returns a report, which is true only
if function is correct. Pass x and y after function to test it on your own data too.
The manual is linreg/check/README.md.
"""

# To read the source, start with checker.py, which uses:
#
#   specs.py         the parameters and outputs of the four kinds of function
#   signatures.py    parameter bindings, inferred with parameter_names.py
#   execution.py     one call of a function, under timeout.py and console.py
#   trials.py        its results on the test cases in cases.py
#   comparison.py    the expected results, under each cost convention
#   diagnosis.py     the fewest of the mutations in mutations.py that explain them
#   expressions.py   numbers that record the function's arithmetic
#   user_data.py     further calls, on the caller's x and y
#   data_hints.py    the properties of that x and y that can cause a failure
#   report.py        each kind of report, built from messages.py and mistakes.py

from linreg._utils.validation import Numbers
from linreg.check.checker import check_function
from linreg.check.report import Report
from linreg.check.specs import (
    COST_SPEC,
    DESCENT_SPEC,
    GRADIENT_SPEC,
    STEP_SPEC,
    UserFunction,
)


def cost(
    function: UserFunction, x: Numbers | None = None, y: Numbers | None = None
) -> Report:
    """Check a function(x, y, w, b) that returns J.

    Given x and y, it is also tested on them.
    """
    return check_function(COST_SPEC, function, x, y)


def gradient(
    function: UserFunction, x: Numbers | None = None, y: Numbers | None = None
) -> Report:
    """Check a function(x, y, w, b) that returns (dj_dw, dj_db).

    Given x and y, it is also tested on them.
    """
    return check_function(GRADIENT_SPEC, function, x, y)


def step(
    function: UserFunction, x: Numbers | None = None, y: Numbers | None = None
) -> Report:
    """Check a function(x, y, w, b, alpha) that takes one step, and returns w and b.

    Given x and y, it is also tested on them, and the report gives its limit on alpha.
    """
    return check_function(STEP_SPEC, function, x, y)


def descent(
    function: UserFunction, x: Numbers | None = None, y: Numbers | None = None
) -> Report:
    """Check a function(x, y, w, b, alpha, num_iters) that returns w and b first.

    Without w and b it must start from 0. x and y are as for check.step.
    """
    return check_function(DESCENT_SPEC, function, x, y)
