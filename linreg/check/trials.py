"""Run a function on every test case, under each binding and container type."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from linreg.check.cases import TEST_CASES, convert_to_floats
from linreg.check.execution import (
    ARRAY_CONVERSION,
    LIST_CONTAINER,
    BoundFunction,
    CallFailure,
    CallResult,
    ContainerType,
)
from linreg.check.signatures import ParameterBinding, infer_bindings
from linreg.check.specs import FunctionSpec, Role, UserFunction
from linreg.check.timeout import ExceptionRaised, ExecutionProgress, TimedOut


class CompletedTrial(NamedTuple):
    """A function that returned numbers for every test case."""

    function: BoundFunction
    results: list[CallResult]


class FailedTrial(NamedTuple):
    """A function that failed on a test case."""

    function: BoundFunction
    completed_case_count: int
    failure: CallFailure

    def get_progress_key(self) -> tuple[int, ExecutionProgress]:
        """Return a sort key that is greater for a trial that failed later."""
        return self.completed_case_count, self.failure.progress


type Trial = CompletedTrial | FailedTrial


def run_trials(spec: FunctionSpec, function: UserFunction) -> Iterator[Trial]:
    """Yield a trial for each of function's bindings, most likely first."""
    for binding in infer_bindings(spec, function):
        trial = _try_container_types(spec, function, binding)
        yield trial
        if isinstance(trial, CompletedTrial) and not trial.function.has_role(Role.W):
            yield _swap_output_order(trial)  # no parameters give the order, so try both


def iter_container_types() -> Iterator[ContainerType]:
    """Yield each container type, importing its package only when it is needed."""
    yield LIST_CONTAINER
    with suppress(ImportError):
        numpy = import_module("numpy")
        yield ContainerType(
            "NumPy arrays", "np.array({})", ARRAY_CONVERSION, numpy.array
        )
        pandas = import_module("pandas")
        conversion = f"pd.Series({ARRAY_CONVERSION})"
        yield ContainerType("pandas Series", "pd.Series({})", conversion, pandas.Series)


def _try_container_types(
    spec: FunctionSpec, function: UserFunction, binding: ParameterBinding
) -> Trial:
    """Return the first trial that completes, on lists, arrays or Series."""
    failed_trials = []
    for container in iter_container_types():
        trial = _run_test_cases(BoundFunction(spec, function, binding, container))
        if isinstance(trial, CompletedTrial):
            return trial
        failed_trials.append(trial)
        if not _should_try_next_container(trial):
            break

    # Array code fails early on lists, so the latest failure shows the actual mistake.
    return max(failed_trials, key=FailedTrial.get_progress_key)


def _should_try_next_container(trial: FailedTrial) -> bool:
    """Return whether the container type could be the cause of trial's failure."""
    cause = trial.failure.cause
    if trial.function.container is LIST_CONTAINER:
        return not isinstance(cause, TimedOut)
    error = cause.error if isinstance(cause, ExceptionRaised) else None
    return isinstance(error, TypeError | AttributeError)


def _run_test_cases(function: BoundFunction) -> Trial:
    """Call function on each of TEST_CASES, and stop at the first failure."""
    results: list[CallResult] = []
    for case in TEST_CASES:
        outcome = function.call_with_copies(case)
        match outcome:
            case CallFailure(cause=ExceptionRaised()):
                # An integer array rejects an in-place operation with floats.
                outcome = function.call_with_copies(convert_to_floats(case))
        if isinstance(outcome, CallFailure):
            return FailedTrial(function, len(results), outcome)
        results.append(outcome)
    return CompletedTrial(function, results)


def _swap_output_order(trial: CompletedTrial) -> CompletedTrial:
    """Return trial with each pair of outputs interpreted as (b, w)."""
    binding = trial.function.binding._replace(is_b_first=True)
    results = [
        result._replace(
            outputs=result.outputs[::-1], expressions=result.expressions[::-1]
        )
        for result in trial.results
    ]
    return CompletedTrial(replace(trial.function, binding=binding), results)
