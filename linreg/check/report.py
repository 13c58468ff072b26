"""The result of a check, and a builder for each kind of result."""

from collections.abc import Iterable
from dataclasses import dataclass

from linreg._training.diagnostics import format_max_alpha
from linreg.check import messages
from linreg.check.comparison import HALF_MSE, CostConvention
from linreg.check.execution import (
    LIST_CONTAINER,
    BadReturn,
    BoundFunction,
    CallFailure,
    CallOutcome,
    CallResult,
)
from linreg.check.mistakes import HINTS, MistakeId, NamesByMistakeId
from linreg.check.specs import DESCENT_SPEC, GRADIENT_SPEC
from linreg.check.user_data import UserDataResult

MAX_ALPHA_TEMPLATE = """\
On your x, its learning rate must be below {limit}. If that is slow, standardize x.
Above that, each step overshoots by more than the last, until w and b are inf or nan."""


@dataclass(frozen=True)
class Report:
    """A verdict. It is true if the function is correct; if not, mistakes holds ids."""

    lines: list[str]
    mistakes: tuple[str, ...]

    def __bool__(self) -> bool:
        return not self.mistakes

    def __repr__(self) -> str:
        return "\n".join(self.lines)


def _build_report(lines: list[str], mistake_ids: Iterable[MistakeId]) -> Report:
    """Return a Report that holds mistake_ids as plain strings."""
    return Report(lines, tuple(mistake_id.value for mistake_id in mistake_ids))


def report_pass(
    function: BoundFunction,
    convention: CostConvention,
    user_result: UserDataResult | None,
) -> Report:
    """Report a function that passes every test case, with any result on user data."""
    verdict = _format_pass_verdict(function, convention)
    failure_lines = user_result.failure_lines if user_result else []
    if failure_lines:
        lines = [f"{function.name} fails on your data. On synthetic data it {verdict}."]
    else:
        lines = [f"{function.name} {verdict}."]
    lines += _format_test_scope(function, has_user_data=user_result is not None)

    mistake_ids = []
    if convention is not HALF_MSE:
        lines.append("If you meant to use J:")
        lines += [f"- {HINTS[mistake_id]}" for mistake_id in convention.mistake_ids]
        lines += messages.format_gradient_hint(function)
        mistake_ids += [MistakeId.OTHER_COST, *convention.mistake_ids]
    if failure_lines:
        lines += failure_lines
        mistake_ids.append(MistakeId.OWN_DATA)
    if user_result and function.spec.updates_parameters:
        limit = format_max_alpha(user_result.max_alpha)
        lines.append(MAX_ALPHA_TEMPLATE.format(limit=limit))
    return _build_report(lines, mistake_ids)


def _format_pass_verdict(function: BoundFunction, convention: CostConvention) -> str:
    if convention is HALF_MSE:
        return "is correct"
    dividend, quotient = "its result", "J"
    if function.spec is GRADIENT_SPEC:
        dividend, quotient = "its results", "the gradient of J"
    elif function.spec.updates_parameters:
        dividend, quotient = "each step", "the step for J"
    return (
        f"is correct for a different cost function, {convention.name}. "
        f"Divide {dividend} by {convention.scale_expression} to get {quotient}"
    )


def _format_test_scope(function: BoundFunction, has_user_data: bool) -> list[str]:
    """State what a pass covers, and the container type that function requires."""
    data = "synthetic data and on your data" if has_user_data else "synthetic data"
    lines = [
        f"check compared {function.spec.output_description} on {data}.",
        *messages.format_zero_start_assumption(function),
    ]
    if function.spec is DESCENT_SPEC:
        lines.append("It ran 10 or 20 iterations, so any stopping rule is untested.")
    container = function.container
    if container is not LIST_CONTAINER:
        example = container.source_template.format([1, 2])
        lines.append(f"It needs {container.name}, such as {example}, not lists.")
    return lines


def report_mismatch(
    function: BoundFunction,
    result: CallResult,
    mistakes: NamesByMistakeId,
    details: list[str],
) -> Report:
    """Report an incorrect result, with a hint for each of mistakes, then details."""
    lines = [
        f"{function.name} is incorrect.",
        messages.format_call_and_outcome(function, result),
        *_format_hints(mistakes),
        *details,
        *messages.format_binding_assumptions(function, has_outputs=True),
    ]
    return _build_report(lines, mistakes or [MistakeId.OTHER_MISTAKE])


def report_integer_truncation(function: BoundFunction, result: CallResult) -> Report:
    """Report a function that is correct only on floats."""
    hint = "On floats it is correct. Does an integer array truncate the fractions?"
    return report_mismatch(function, result, mistakes={}, details=[hint])


def report_modified_input(function: BoundFunction) -> Report:
    """Report a function that modifies x or y, which invalidates its results."""
    lines = [
        f"{function.name} is incorrect.",
        HINTS[MistakeId.CHANGES_DATA],
        *messages.format_binding_assumptions(function, has_outputs=False),
    ]
    return _build_report(lines, [MistakeId.CHANGES_DATA])


def report_failure(function: BoundFunction, failure: CallFailure) -> Report:
    """Report a function that raised, timed out or returned something else."""
    lines = [
        f"{function.name} gave no result.",
        messages.format_call_and_outcome(function, failure),
    ]
    if hint := messages.find_failure_hint(failure):
        lines.append(hint)

    mistake_id = MistakeId.RAISES
    if isinstance(failure.cause, BadReturn):
        mistake_id = MistakeId.BAD_RETURN
        names = function.reorder_outputs(function.spec.output_names)
        kind = "two numbers" if len(names) > 1 else "one number"
        lines.append(f"It must return {', '.join(names)} ({kind}).")
    lines += messages.format_binding_assumptions(function, has_outputs=False)
    return _build_report(lines, [mistake_id])


def report_nondeterminism(
    function: BoundFunction, first: CallResult, second: CallOutcome
) -> Report:
    """Report a function whose first and second calls differ on the same arguments."""
    lines = [
        f"The check of {function.name} is inconclusive: "
        "the same call gives different results.",
        f"With {messages.format_arguments(function, first.arguments)}:",
        f"    the first time, it {messages.format_outcome(function, first)}",
        f"    the second time, it {messages.format_outcome(function, second)}",
        "Are its initial values random? Or does it keep state between calls, "
        "in a global variable or in self?",
        *messages.format_binding_assumptions(function, has_outputs=False),
    ]
    return _build_report(lines, [MistakeId.NO_VERDICT])


def report_unknown_start(function: BoundFunction, mistakes: NamesByMistakeId) -> Report:
    """Report a descent that takes no w and b, and that no mutation reproduces."""
    lines = [
        f"The check of {function.name} is inconclusive: "
        "its initial w and b are unknown.",
        "Its results are not those expected from w = 0, b = 0. It may start elsewhere, "
        "scale x, or have a mistake.",
        *_format_hints(mistakes),
        "Add w and b as parameters, start from them, and scale x outside it.",
        *messages.format_binding_assumptions(function, has_outputs=False),
    ]
    return _build_report(lines, [*mistakes, MistakeId.NO_VERDICT])


def _format_hints(mistakes: NamesByMistakeId) -> list[str]:
    return [
        f"- {' and '.join(names)}: {HINTS[mistake_id]}"
        for mistake_id, names in mistakes.items()
    ]
