"""Explain incorrect results, by the fewest mutations or by the traced arithmetic."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

from linreg.check.cases import (
    INTEGER_DATA_CASE,
    TEST_CASES,
    CallArguments,
    copy_with_num_iters,
)
from linreg.check.comparison import all_close, find_mismatches, is_close
from linreg.check.execution import BoundFunction, CallResult
from linreg.check.expressions import get_expression, trace_arguments
from linreg.check.messages import format_gradient_hint
from linreg.check.mistakes import MistakeId, NamesByMistakeId
from linreg.check.mutations import (
    DescentMutations,
    Group,
    Mutation,
    Mutations,
    simulate_cost,
    simulate_descent,
    simulate_dj_db,
    simulate_dj_dw,
    simulate_update,
)
from linreg.check.specs import COST_SPEC, DESCENT_SPEC, GRADIENT_SPEC, STEP_SPEC
from linreg.check.trials import CompletedTrial

type MutatedFormula = Callable[
    [Mutations, list[float], list[float], float, float], float
]

MAX_MUTATIONS = 3  # in one formula, or in the loop
MAX_CANDIDATES = 8  # for each parameter, from a descent's first step


class Diagnosis(NamedTuple):
    """A trial, and any known mistakes that reproduce its results."""

    trial: CompletedTrial
    mistakes: NamesByMistakeId
    iteration_counts: list[int]  # that a descent ran on each test case
    involves_gradient: bool  # whether any mutation applies to formula (3) or (4)


def diagnose_trial(trial: CompletedTrial) -> Diagnosis:
    """Find the mutations that reproduce each output of trial."""
    spec = trial.function.spec
    results = trial.results
    iteration_counts: list[int] = []
    if spec is COST_SPEC:
        matches = [_match_formula(simulate_cost, Group.COST, results, output_index=0)]
    elif spec is GRADIENT_SPEC:
        w_match = _match_formula(simulate_dj_dw, Group.DJ_DW, results, output_index=0)
        b_match = _match_formula(simulate_dj_db, Group.DJ_DB, results, output_index=1)
        matches = [w_match, b_match]
    else:
        w_match, b_match, iteration_counts = _match_descent(trial)
        matches = [w_match, b_match]

    mutations = set().union(*matches)
    involves_gradient = any(mutation.group & Group.GRADIENT for mutation in mutations)
    if spec is not COST_SPEC:
        matches = _merge_swap_mutations(*matches)
    mutations_by_output = dict(zip(spec.output_names, matches, strict=True))
    mistakes = _group_outputs_by_mistake_id(mutations_by_output)
    return Diagnosis(trial, mistakes, iteration_counts, involves_gradient)


def _group_outputs_by_mistake_id(
    mutations_by_output: dict[str, set[Mutation]],
) -> NamesByMistakeId:
    """Return the outputs that have each mistake, in the order of MistakeId."""
    mistakes: NamesByMistakeId = {}
    for mistake_id in MistakeId:
        for output_name, mutations in mutations_by_output.items():
            if any(mutation.mistake_id is mistake_id for mutation in mutations):
                mistakes.setdefault(mistake_id, []).append(output_name)
    return mistakes


def _iter_mutation_sets(group: Group) -> Iterator[Mutations]:
    """Yield each combination of the mutations in group, smallest first."""
    mutations = [mutation for mutation in Mutation if mutation.group & group]
    for count in range(MAX_MUTATIONS + 1):
        yield from combinations(mutations, count)


def _match_formula(
    formula: MutatedFormula, group: Group, results: list[CallResult], output_index: int
) -> set[Mutation]:
    """Return the fewest mutations with which formula gives an output of all results."""

    def reproduces_output(mutations: Mutations, result: CallResult) -> bool:
        x, y, w, b, _, _ = result.arguments
        return is_close(formula(mutations, x, y, w, b), result.outputs[output_index])

    for mutations in _iter_mutation_sets(group):
        if all(reproduces_output(mutations, result) for result in results):
            return set(mutations)
    return set()


def _merge_swap_mutations(
    w_match: set[Mutation], b_match: set[Mutation]
) -> list[set[Mutation]]:
    """Replace NO_X in w_match and EXTRA_X in b_match by SWAPPED, if both occur."""
    if Mutation.NO_X in w_match and Mutation.EXTRA_X in b_match:
        w_match = (w_match - {Mutation.NO_X}) | {Mutation.SWAPPED}
        b_match = (b_match - {Mutation.EXTRA_X}) | {Mutation.SWAPPED}
    return [w_match, b_match]


def _match_descent(
    trial: CompletedTrial,
) -> tuple[set[Mutation], set[Mutation], list[int]]:
    """Return the mutations for w, those for b, and the iteration count of each result.

    One step only suggests candidates, as many mutations give the same first step. A
    candidate is confirmed if its trajectory passes through every result. It need not
    end there, as a stopping rule may end a run early.
    """
    extra_iterations = 0 if trial.function.spec is STEP_SPEC else 1
    for candidate in _iter_descent_candidates(trial):
        counts = []
        for result in trial.results:
            count = _find_matching_iteration_count(result, candidate, extra_iterations)
            if count is None:
                break
            counts.append(count)
        else:
            loop_match = set(candidate.loop)
            if counts != [result.arguments.num_iters for result in trial.results]:
                loop_match.add(Mutation.ITERATION_COUNT)
            w_match = {*candidate.w_update, *loop_match}
            b_match = {*candidate.b_update, *loop_match}
            return w_match, b_match, counts
    return set(), set(), []


def _find_matching_iteration_count(
    result: CallResult, candidate: DescentMutations, extra_iterations: int
) -> int | None:
    """Return the iteration at which candidate's trajectory matches result, if any."""
    trajectory = simulate_descent(candidate, result.arguments, extra_iterations)
    counts = []
    for count, outputs in enumerate(trajectory, start=1):
        if all_close(outputs, result.outputs):
            counts.append(count)
    if result.arguments.num_iters in counts:  # a constant trajectory matches any count
        return result.arguments.num_iters
    return min(counts, default=None)


def _iter_descent_candidates(trial: CompletedTrial) -> Iterator[DescentMutations]:
    """Yield the mutations that trial's function may have, most likely first."""
    w_candidates, b_candidates = _match_first_step(trial)
    w_update = _select_likeliest(w_candidates, other_candidates=b_candidates)
    b_update = _select_likeliest(b_candidates, other_candidates=w_candidates)
    group = Group.STEP if trial.function.spec is STEP_SPEC else Group.LOOP
    for loop_mutations in _iter_mutation_sets(group):
        yield DescentMutations(w_update, b_update, loop_mutations)

    # A step from w = 0, b = 0 hides some mutations, so try the other candidates too.
    for w_update in w_candidates[:MAX_CANDIDATES]:
        for b_update in b_candidates[:MAX_CANDIDATES]:
            yield DescentMutations(w_update, b_update, loop=())


def _match_first_step(trial: CompletedTrial) -> tuple[list[Mutations], list[Mutations]]:
    """Return the mutation sets that reproduce the first update of w, and of b."""
    arguments = trial.results[TEST_CASES.index(INTEGER_DATA_CASE)].arguments
    step = trial.function.call_with_copies(copy_with_num_iters(arguments, 1))
    if isinstance(step, CallResult) and step.outputs == [arguments.w, arguments.b]:
        # The loop may run one iteration too few.
        step = trial.function.call_with_copies(copy_with_num_iters(arguments, 2))
    if not isinstance(step, CallResult):
        return [], []

    new_w, new_b = step.outputs
    return (
        _match_update(simulate_dj_dw, Group.DJ_DW, arguments, arguments.w - new_w),
        _match_update(simulate_dj_db, Group.DJ_DB, arguments, arguments.b - new_b),
    )


def _match_update(
    formula: MutatedFormula, group: Group, arguments: CallArguments, update: float
) -> list[Mutations]:
    """Return each mutation set with which one step subtracts update from w or b."""
    x, y, w, b, alpha, _ = arguments
    matches = []
    for mutations in _iter_mutation_sets(Group.UPDATE | group):
        derivative = formula(mutations, x, y, w, b)
        if is_close(simulate_update(mutations, alpha, derivative), update):
            matches.append(mutations)
    return matches


def _select_likeliest(
    candidates: list[Mutations], other_candidates: list[Mutations]
) -> Mutations:
    """Return the first of candidates, or infer it from the other parameter's.

    If one of w and b is updated first, no candidate matches the other's step. The two
    updates then probably have the same mutations, apart from those of the factor x[i].
    """
    if candidates:
        return candidates[0]
    if not other_candidates:
        return ()
    return tuple(
        mutation
        for mutation in other_candidates[0]
        if Group.X_FACTOR not in mutation.group
    )


def format_expression_diff(
    function: BoundFunction, arguments: CallArguments, mistakes: NamesByMistakeId
) -> list[str]:
    """Call function on traced arguments, and show each mismatch as two expressions."""
    spec = function.spec
    if mistakes and spec.updates_parameters:
        return []  # a hint is more useful than the long expression of an update

    prefix = ""
    if spec is DESCENT_SPEC:
        # After the first iteration, a mistake in w also affects b.
        arguments = copy_with_num_iters(arguments, 1)
        prefix = "in iteration 1, "

    result = function.call_with_copies(trace_arguments(arguments))
    if not isinstance(result, CallResult):
        return []  # the function requires real floats
    mismatches = find_mismatches(spec, result)
    if spec is DESCENT_SPEC and not mismatches:
        return ["Its first iteration is correct."]

    expressions = dict(zip(spec.output_names, result.expressions, strict=True))
    lines = []
    for name, _, expected in mismatches:
        if expressions[name]:
            lines.append(f"actual:   {prefix}{name} = {expressions[name]}")
            lines.append(f"expected: {prefix}{name} = {get_expression(expected)}")
    return lines + format_gradient_hint(function)
