"""The decision procedure that turns a function into a report.

Some facts must be inferred, such as the role of an unknown parameter name. Results
that match on every test case confirm an inference. A mismatch may only mean a bad
inference, so the report then states its assumptions, or is inconclusive.
"""

import math

from linreg._utils.formatting import describe_value, format_error
from linreg.check import messages, report
from linreg.check.cases import FLOAT_CASE, convert_to_floats, perturb_argument
from linreg.check.comparison import (
    COST_CONVENTIONS,
    HALF_MSE,
    CostConvention,
    all_close,
    find_mismatches,
)
from linreg.check.diagnosis import Diagnosis, diagnose_trial, format_expression_diff
from linreg.check.execution import CallFailure, CallOutcome, CallResult
from linreg.check.mistakes import MistakeId
from linreg.check.report import Report
from linreg.check.specs import FunctionSpec, Role, UserFunction
from linreg.check.timeout import TimedOut
from linreg.check.trials import CompletedTrial, FailedTrial, run_trials
from linreg.check.user_data import check_user_data, validate_user_data


def check_function(
    spec: FunctionSpec, function: UserFunction, x: object, y: object
) -> Report:
    """Return the report on function, which is also tested on x and y if given."""
    if not callable(function):
        hint = f"Pass my_{spec.name}, not my_{spec.name}(...)"
        actual = describe_value(function)
        raise TypeError(format_error("function", "be callable", actual, hint))
    user_data = validate_user_data(x, y)

    # 1. It is correct on every test case, under some binding and cost convention.
    failed_trials = []
    incorrect_trials = []
    for trial in run_trials(spec, function):
        if isinstance(trial, FailedTrial):
            failed_trials.append(trial)
        elif convention := _find_cost_convention(trial):
            user_result = None
            if user_data is not None:
                user_result = check_user_data(trial.function, convention, user_data)
            return report.report_pass(trial.function, convention, user_result)
        else:
            incorrect_trials.append(trial)

    # 2. It raised, timed out or returned something else.
    if not incorrect_trials:
        return report.report_failure(
            failed_trials[0].function, failed_trials[0].failure
        )
    return _explain_mismatch(incorrect_trials)


def _explain_mismatch(trials: list[CompletedTrial]) -> Report:
    """Return the report on a function that is incorrect in all of trials."""
    likeliest_trial = trials[0]
    function = likeliest_trial.function

    # 3. The same call gives another result the second time.
    first = likeliest_trial.results[0]
    second = function.call_with_copies(first.arguments)
    if isinstance(second, CallFailure) and isinstance(second.cause, TimedOut):
        return report.report_failure(function, second)  # it may only be slow
    if isinstance(second, CallFailure) or not all_close(first.outputs, second.outputs):
        return report.report_nondeterminism(function, first, second)

    # 4. It modifies its input, or is correct on floats alone.
    for trial in trials:
        if any(result.has_modified_input for result in trial.results):
            return report.report_modified_input(trial.function)
    for trial in trials:
        if _passes_with_floats(trial):
            result = _find_mismatched_results(trial)[0]
            return report.report_integer_truncation(trial.function, result)

    # 5. Known mutations reproduce every result.
    if diagnosis := _find_simplest_diagnosis(trials):
        trial, mistakes, iteration_counts, involves_gradient = diagnosis
        result = _find_mismatched_results(trial)[0]
        details = format_expression_diff(trial.function, result.arguments, mistakes)
        if MistakeId.STEP_COUNT in mistakes:
            counts = messages.format_iteration_counts(trial.results, iteration_counts)
            details.append(counts)
        if involves_gradient:
            details += messages.format_gradient_hint(trial.function)
        return report.report_mismatch(trial.function, result, mistakes, details)

    # 6. Otherwise, a parameter may have no effect.
    result = _find_mismatched_results(likeliest_trial)[0]
    unused_names = _find_unused_parameters(likeliest_trial, result)
    mistakes = {MistakeId.IGNORES_DATA: unused_names} if unused_names else {}
    if not function.has_role(Role.W):
        return report.report_unknown_start(function, mistakes)
    details = format_expression_diff(function, result.arguments, mistakes)
    return report.report_mismatch(function, result, mistakes, details)


def _matches_expected(
    spec: FunctionSpec, outcome: CallOutcome, convention: CostConvention = HALF_MSE
) -> bool:
    """Return whether outcome has the expected outputs, and left x and y unchanged."""
    if isinstance(outcome, CallFailure) or outcome.has_modified_input:
        return False
    return not find_mismatches(spec, outcome, convention)


def _find_cost_convention(trial: CompletedTrial) -> CostConvention | None:
    """Return the convention under which every result of trial is correct, if any."""
    spec = trial.function.spec
    for convention in COST_CONVENTIONS:
        if all(_matches_expected(spec, result, convention) for result in trial.results):
            return convention
    return None


def _find_mismatched_results(trial: CompletedTrial) -> list[CallResult]:
    spec = trial.function.spec
    return [result for result in trial.results if find_mismatches(spec, result)]


def _passes_with_floats(trial: CompletedTrial) -> bool:
    """Return whether each of trial's incorrect calls is correct without ints."""
    function = trial.function
    cases = [result.arguments for result in _find_mismatched_results(trial)]
    if any(case.x == FLOAT_CASE.x for case in cases):
        return False  # that case has no ints
    outcomes = (function.call_with_copies(convert_to_floats(case)) for case in cases)
    return all(_matches_expected(function.spec, outcome) for outcome in outcomes)


def _find_simplest_diagnosis(trials: list[CompletedTrial]) -> Diagnosis | None:
    """Return the diagnosis of trials with the fewest mistakes, if any has one."""
    diagnoses = [
        diagnosis for diagnosis in map(diagnose_trial, trials) if diagnosis.mistakes
    ]
    return min(diagnoses, key=lambda diagnosis: len(diagnosis.mistakes), default=None)


def _find_unused_parameters(trial: CompletedTrial, incorrect: CallResult) -> list[str]:
    """Return the name of each parameter that has no effect on any test case."""
    is_stub = all(output == 0 for output in incorrect.outputs)
    has_overflowed = not all(map(math.isfinite, incorrect.outputs))
    if is_stub or has_overflowed:
        return []  # no parameter has an effect, so none is the cause

    def is_unchanged(result: CallResult, role: Role) -> bool:
        arguments = perturb_argument(result.arguments, role)
        outcome = trial.function.call_with_copies(arguments)
        return isinstance(outcome, CallResult) and outcome.outputs == result.outputs

    unused_names = []
    for name, role in trial.function.binding.roles.items():
        if all(is_unchanged(result, role) for result in trial.results):
            unused_names.append(name)
    return unused_names
