"""Format a call's arguments, its outcome, and the assumptions behind it."""

import re
from collections.abc import Sized

from linreg._utils.formatting import format_number
from linreg._utils.validation import is_collection
from linreg.check.cases import CallArguments
from linreg.check.comparison import (
    HALF_MSE,
    MATCH_DIGITS,
    CostConvention,
    find_mismatches,
)
from linreg.check.execution import (
    BadReturn,
    BoundFunction,
    CallFailure,
    CallOutcome,
    CallResult,
)
from linreg.check.specs import Role
from linreg.check.timeout import ExceptionRaised, SourceLocation, TimedOut
from linreg.gradient import compute_gradient

DISPLAY_DIGITS = MATCH_DIGITS + 1  # enough to show any mismatch

NONE_HINT = (
    "A function with no return gives None, as does list.append. Is a return "
    "missing, or is costs.append(J) written as costs = costs.append(J)?"
)
CARET_HINT = "In Python, ^ is XOR, not a power. Is it written where ** is meant?"
ARRAY_HINT = (
    "Is an array or a tuple used where one number is expected, such as x for x[i], "
    "or x.shape for x.shape[0]? Or is a sum missing?"
)
INDEX_HINT = (
    "For the data, does i run over range(len(x)), with m taken from this x? For a "
    "history, is an item used before it exists, such as costs[-2] in iteration 1, "
    "or costs[i] = J in place of costs.append(J)?"
)
GRADIENT_HINT = (
    "The mistake may be in the gradient. "
    "If another function computes it, run check.gradient on that function."
)
SHAPE_HINT = "A list has no .shape. Use len(x), or install NumPy if it is missing."

# The patterns match the exception messages of Python, NumPy and pandas.
HINT_BY_ERROR_PATTERN = {
    "NoneType": NONE_HINT,
    r"for \^|bitwise_xor|Cannot perform 'r?xor'": CARET_HINT,
    "can't multiply sequence|concatenate (list|tuple)": ARRAY_HINT,
    "'(list|tuple)' (and|object cannot be int)|and '(list|tuple)'": ARRAY_HINT,
    "arrays can be converted|array element with a sequence": ARRAY_HINT,
    "truth value of (an array|a Series)": ARRAY_HINT,
    "real number, not '?(numpy.ndarray|(pandas.)?Series|list|tuple)": ARRAY_HINT,
    "(ndarray|Series).__format__|define __round__": ARRAY_HINT,
    "list (assignment )?index out of range|out of bounds for axis": INDEX_HINT,
    "slices, not (numpy.)?float|only integers, slices": INDEX_HINT,
    "indexer is out-of-bounds|with a non-integer key": INDEX_HINT,
    "'list' object has no attribute 'shape'": SHAPE_HINT,
}


def format_call_and_outcome(function: BoundFunction, outcome: CallOutcome) -> str:
    """Return a test case's arguments, in a form that can be pasted, and its outcome."""
    arguments = format_arguments(function, outcome.arguments)
    return f"With {arguments} it {format_mismatches(function, outcome)}"


def format_arguments(
    function: BoundFunction, arguments: CallArguments, include_data: bool = True
) -> str:
    """Return arguments as keyword arguments, under function's parameter names."""
    items = []
    for name, role in function.binding.roles.items():
        value = arguments.get_argument(role)
        if role not in (Role.X, Role.Y):
            items.append(f"{name} = {value}")
        elif include_data:
            items.append(f"{name} = {function.container.source_template.format(value)}")
    for name, callback in function.binding.callbacks.items():
        items.append(f"{name} = {callback.__module__}.{callback.__name__}")
    return ", ".join(items)


def format_mismatches(
    function: BoundFunction, outcome: CallOutcome, convention: CostConvention = HALF_MSE
) -> str:
    """Return outcome's failure, or its incorrect outputs beside the expected ones."""
    if isinstance(outcome, CallFailure):
        return _format_failure(outcome)

    lines = ["modifies x or y." if outcome.has_modified_input else "returns:"]
    for mismatch in find_mismatches(function.spec, outcome, convention):
        actual = format_number(mismatch.actual, DISPLAY_DIGITS)
        expected = format_number(mismatch.expected, DISPLAY_DIGITS)
        lines.append(f"    {mismatch.output_name} = {actual}, expected {expected}")
    return "\n".join(lines)


def format_outcome(function: BoundFunction, outcome: CallOutcome) -> str:
    """Return outcome's failure, or its outputs without names or expected values."""
    if isinstance(outcome, CallFailure):
        return _format_failure(outcome)
    outputs = function.reorder_outputs(outcome.outputs)
    numbers = [format_number(output, DISPLAY_DIGITS) for output in outputs]
    return f"returns {', '.join(numbers)}"


def format_iteration_counts(results: list[CallResult], counts: list[int]) -> str:
    """Return the actual iteration counts beside the num_iters of each of results."""
    expected_counts = [result.arguments.num_iters for result in results]
    actual = "{}, {} and {}".format(*counts)
    expected = "{}, {} and {}".format(*expected_counts)
    return (
        f"On the three test cases its results match {actual} iterations, "
        f"not {expected}."
    )


def _format_failure(failure: CallFailure) -> str:
    match failure.cause:
        case ExceptionRaised(error, locations):
            return f"raises {type(error).__name__}: {error}{_format_stack(locations)}"
        case TimedOut(locations):
            return (
                "times out after a second. Does it have an infinite loop, or is it "
                f"only slow?{_format_stack(locations)}"
            )
        case BadReturn(text):
            return f"returns {text}"


def _format_stack(locations: list[SourceLocation]) -> str:
    """Return each of locations on a new line."""
    text = ""
    for function_name, line_number, source in locations:
        text += f"\n    in {function_name}, line {line_number}"
        if source:
            text += f": {source}"
    return text


def find_failure_hint(failure: CallFailure) -> str | None:
    """Return the hint for a common beginner's mistake that matches failure, if any."""
    cause = failure.cause
    if isinstance(cause, BadReturn):
        if any(value is None for value in cause.values):
            return NONE_HINT
        if any(_is_column(value, len(failure.arguments.x)) for value in cause.values):
            return ARRAY_HINT
    if isinstance(cause, ExceptionRaised):
        for pattern, hint in HINT_BY_ERROR_PATTERN.items():
            if re.search(pattern, str(cause.error)):
                return hint
    return None


def _is_column(value: object, m: int) -> bool:
    """Return whether value has m items. A tuple is several outputs, not a column."""
    if isinstance(value, tuple) or not is_collection(value):
        return False
    return isinstance(value, Sized) and len(value) == m


def format_gradient_hint(function: BoundFunction) -> list[str]:
    """Refer a step or a descent to check.gradient, unless it uses linreg's gradient."""
    uses_default_gradient = compute_gradient in function.binding.callbacks.values()
    if function.spec.updates_parameters and not uses_default_gradient:
        return [GRADIENT_HINT]
    return []


def format_binding_assumptions(function: BoundFunction, has_outputs: bool) -> list[str]:
    """State what was inferred about function, as a bad inference causes a mismatch."""
    binding = function.binding
    inferences = []
    for name, role in binding.roles.items():
        if name != role.value:
            inferences.append(f"{name} as {role.value}")
    is_pair = len(function.spec.output_names) > 1
    if has_outputs and is_pair and function.has_role(Role.W) and binding.is_b_first:
        inferences.append("the first result as b's")

    lines = [f"check interpreted {', '.join(inferences)}."] if inferences else []
    if has_outputs:
        lines += format_zero_start_assumption(function)
    for name, callback in binding.callbacks.items():
        if callback is compute_gradient:
            lines.append(
                f"check passed linreg's gradient as {name}. That takes x, y, w, b "
                "and returns dj_dw, dj_db, in that order."
            )
    return lines


def format_zero_start_assumption(function: BoundFunction) -> list[str]:
    """State the assumed start and output order, if function takes no w and b."""
    if function.has_role(Role.W):
        return []
    order = ", ".join(function.reorder_outputs(function.spec.output_names))
    return [f"check assumed that it starts from w = 0, b = 0, and returns {order}."]
