"""The lessons' loops, with one `if` for each mutation: a simulated mistake."""

from collections.abc import Iterator
from enum import Enum, Flag, auto
from typing import NamedTuple

from linreg.check.cases import CallArguments
from linreg.check.mistakes import MistakeId


class Group(Flag):
    """The parts of the lessons to which a mutation can apply."""

    COST = auto()
    DJ_DW = auto()
    DJ_DB = auto()
    X_FACTOR = auto()  # the factor x[i], in which (3) differs from (4)
    UPDATE = auto()  # formula (5) for one parameter
    STEP = auto()  # the step, as a function on its own
    LOOP = auto()  # the loop over the iterations
    TERMINATION = auto()  # inferred from the trajectory, and not simulated
    GRADIENT = DJ_DW | DJ_DB
    ANY_SUM = COST | GRADIENT


class Mutation(Enum):
    """A simulated mistake, with its id and group. The search tries them in order.

    Mutations that have the same fix share an id.
    """

    NO_ALPHA = auto(), MistakeId.NO_ALPHA, Group.UPDATE
    FROZEN = auto(), MistakeId.FROZEN, Group.UPDATE

    NOT_SQUARED = auto(), MistakeId.NOT_SQUARED, Group.COST
    ABSOLUTE_ERROR = auto(), MistakeId.NOT_SQUARED, Group.COST
    ONLY_Y_SQUARED = auto(), MistakeId.BRACKETS, Group.COST
    ONLY_F_SQUARED = auto(), MistakeId.BRACKETS, Group.COST

    SQUARED = auto(), MistakeId.SQUARED, Group.GRADIENT
    ONLY_Y_TIMES_X = auto(), MistakeId.BRACKETS, Group.GRADIENT | Group.X_FACTOR
    ONLY_F_TIMES_X = auto(), MistakeId.BRACKETS, Group.GRADIENT | Group.X_FACTOR
    NO_X = auto(), MistakeId.NO_X, Group.DJ_DW | Group.X_FACTOR
    EXTRA_X = auto(), MistakeId.EXTRA_X, Group.DJ_DB | Group.X_FACTOR

    SKIPS_FIRST = auto(), MistakeId.SKIPS_ONE, Group.ANY_SUM
    SKIPS_LAST = auto(), MistakeId.SKIPS_ONE, Group.ANY_SUM
    FIRST_ONLY = auto(), MistakeId.FIRST_ONLY, Group.ANY_SUM
    LAST_ONLY = auto(), MistakeId.LAST_ONLY, Group.ANY_SUM
    DIVIDES_BY_M_IN_LOOP = auto(), MistakeId.DIVIDES_IN_LOOP, Group.ANY_SUM
    DIVIDES_BY_2M_IN_LOOP = auto(), MistakeId.DIVIDES_IN_LOOP, Group.ANY_SUM
    NO_B = auto(), MistakeId.NO_B, Group.ANY_SUM
    MINUS_B = auto(), MistakeId.MINUS_B, Group.ANY_SUM
    SIGN = auto(), MistakeId.SIGN, Group.ANY_SUM
    DOUBLED = auto(), MistakeId.DOUBLED, Group.ANY_SUM
    HALVED = auto(), MistakeId.HALVED, Group.ANY_SUM
    NO_MEAN = auto(), MistakeId.NO_MEAN, Group.ANY_SUM
    TIMES_M = auto(), MistakeId.TIMES_M, Group.ANY_SUM

    W_UPDATED_FIRST = auto(), MistakeId.NOT_SIMULTANEOUS, Group.STEP | Group.LOOP
    B_UPDATED_FIRST = auto(), MistakeId.NOT_SIMULTANEOUS, Group.STEP | Group.LOOP
    SUM_NOT_RESET = auto(), MistakeId.NOT_RESET, Group.LOOP
    MEAN_NOT_RESET = auto(), MistakeId.NOT_RESET, Group.LOOP
    STALE_GRADIENT = auto(), MistakeId.STALE_GRADIENT, Group.LOOP
    SWAPPED = auto(), MistakeId.SWAPPED, Group.STEP | Group.LOOP

    ITERATION_COUNT = auto(), MistakeId.STEP_COUNT, Group.TERMINATION

    def __init__(self, _number: int, mistake_id: MistakeId, group: Group) -> None:
        # _number makes the values distinct, as Enum merges members with equal values.
        self.mistake_id = mistake_id
        self.group = group


type Mutations = tuple[Mutation, ...]


class DescentMutations(NamedTuple):
    """The mutations in each part of a descent."""

    w_update: Mutations
    b_update: Mutations
    loop: Mutations


def simulate_cost(
    mutations: Mutations, x: list[float], y: list[float], w: float, b: float
) -> float:
    """Return formula (2), computed with mutations."""
    terms = []
    for i in _select_indices(mutations, len(x)):
        f_wb = _simulate_prediction(mutations, x[i], w, b)
        error = f_wb - y[i]
        if Mutation.NOT_SQUARED in mutations:
            terms.append(error)
        elif Mutation.ABSOLUTE_ERROR in mutations:
            terms.append(abs(error))
        elif Mutation.ONLY_Y_SQUARED in mutations:
            terms.append(f_wb - y[i] * y[i])
        elif Mutation.ONLY_F_SQUARED in mutations:
            terms.append(y[i] - f_wb * f_wb)
        else:
            terms.append(error * error)
    return _simulate_mean(mutations, terms, len(x)) / 2


def simulate_dj_dw(
    mutations: Mutations, x: list[float], y: list[float], w: float, b: float
) -> float:
    """Return formula (3), computed with mutations.

    Here the errors are -3 and -5. Only the last is used, with its sign flipped:

    >>> simulate_dj_dw((Mutation.LAST_ONLY, Mutation.SIGN), [1, 2], [3, 5], w=0, b=0)
    5.0
    """
    has_x_factor = Mutation.NO_X not in mutations
    return _simulate_partial_derivative(mutations, x, y, w, b, has_x_factor)


def simulate_dj_db(
    mutations: Mutations, x: list[float], y: list[float], w: float, b: float
) -> float:
    """Return formula (4), computed with mutations."""
    has_x_factor = Mutation.EXTRA_X in mutations
    return _simulate_partial_derivative(mutations, x, y, w, b, has_x_factor)


def _simulate_partial_derivative(
    mutations: Mutations,
    x: list[float],
    y: list[float],
    w: float,
    b: float,
    has_x_factor: bool,
) -> float:
    """Return the mean of the errors, each multiplied by x[i] if has_x_factor."""
    terms = []
    for i in _select_indices(mutations, len(x)):
        f_wb = _simulate_prediction(mutations, x[i], w, b)
        error = f_wb - y[i]
        factor = x[i] if has_x_factor else 1
        if Mutation.SQUARED in mutations:
            terms.append(error * error * factor)
        elif Mutation.ONLY_Y_TIMES_X in mutations:
            terms.append(f_wb - y[i] * factor)
        elif Mutation.ONLY_F_TIMES_X in mutations:
            terms.append(f_wb * factor - y[i])
        else:
            terms.append(error * factor)
    return _simulate_mean(mutations, terms, len(x))


def _simulate_prediction(mutations: Mutations, x_i: float, w: float, b: float) -> float:
    """Return formula (1), computed with mutations."""
    if Mutation.NO_B in mutations:
        return w * x_i
    if Mutation.MINUS_B in mutations:
        return w * x_i - b
    return w * x_i + b


def _select_indices(mutations: Mutations, m: int) -> range:
    """Return the indices of the examples that a sum includes."""
    indices = range(m)
    if Mutation.SKIPS_FIRST in mutations:
        indices = indices[1:]
    if Mutation.SKIPS_LAST in mutations:
        indices = indices[:-1]
    if Mutation.FIRST_ONLY in mutations:
        indices = indices[:1]
    if Mutation.LAST_ONLY in mutations:
        indices = indices[-1:]
    return indices


def _simulate_mean(mutations: Mutations, terms: list[float], m: int) -> float:
    """Return the sum of terms divided by m, computed with mutations."""
    total = 0.0
    for term in terms:
        # A division inside the loop divides all the earlier terms again.
        if Mutation.DIVIDES_BY_M_IN_LOOP in mutations:
            total /= m
        elif Mutation.DIVIDES_BY_2M_IN_LOOP in mutations:
            total /= 2 * m
        total += term

    if Mutation.SIGN in mutations:
        total = -total
    if Mutation.DOUBLED in mutations:
        total *= 2
    if Mutation.HALVED in mutations:
        total /= 2

    if Mutation.NO_MEAN in mutations:
        return total
    if Mutation.TIMES_M in mutations:
        return total * m
    return total / m


def simulate_update(mutations: Mutations, alpha: float, derivative: float) -> float:
    """Return the amount that formula (5) subtracts from w or b, with mutations."""
    if Mutation.FROZEN in mutations:
        return 0.0
    if Mutation.NO_ALPHA in mutations:
        return derivative
    return alpha * derivative


def simulate_descent(
    mutations: DescentMutations, arguments: CallArguments, extra_iterations: int
) -> Iterator[list[float]]:
    """Yield the outputs after each of num_iters + extra_iterations iterations.

    Here every iteration reuses the initial gradient, (-6.5, -4):

    >>> stale = DescentMutations((), (), loop=(Mutation.STALE_GRADIENT,))
    >>> arguments = CallArguments([1, 2], [3, 5], w=0, b=0, alpha=0.25, num_iters=1)
    >>> list(simulate_descent(stale, arguments, extra_iterations=1))
    [[1.625, 1.0], [3.25, 2.0]]
    """
    w_mutations, b_mutations, loop_mutations = mutations
    x, y, w, b, alpha, num_iters = arguments
    dj_dw = 0.0
    dj_db = 0.0
    for _ in range(num_iters + extra_iterations):
        dj_dw = _compute_carryover(loop_mutations, dj_dw, len(x))
        dj_db = _compute_carryover(loop_mutations, dj_db, len(x))

        if Mutation.STALE_GRADIENT in loop_mutations:
            dj_dw += simulate_dj_dw(w_mutations, x, y, arguments.w, arguments.b)
            dj_db += simulate_dj_db(b_mutations, x, y, arguments.w, arguments.b)
        elif Mutation.W_UPDATED_FIRST in loop_mutations:
            dj_dw += simulate_dj_dw(w_mutations, x, y, w, b)
            new_w = w - simulate_update(w_mutations, alpha, dj_dw)
            dj_db += simulate_dj_db(b_mutations, x, y, new_w, b)
        elif Mutation.B_UPDATED_FIRST in loop_mutations:
            dj_db += simulate_dj_db(b_mutations, x, y, w, b)
            new_b = b - simulate_update(b_mutations, alpha, dj_db)
            dj_dw += simulate_dj_dw(w_mutations, x, y, w, new_b)
        else:
            dj_dw += simulate_dj_dw(w_mutations, x, y, w, b)
            dj_db += simulate_dj_db(b_mutations, x, y, w, b)

        w = w - simulate_update(w_mutations, alpha, dj_dw)
        b = b - simulate_update(b_mutations, alpha, dj_db)
        yield [b, w] if Mutation.SWAPPED in loop_mutations else [w, b]


def _compute_carryover(
    mutations: Mutations, previous_derivative: float, m: int
) -> float:
    """Return the part of previous_derivative that remains in the next iteration's."""
    if Mutation.SUM_NOT_RESET in mutations:
        return previous_derivative
    if Mutation.MEAN_NOT_RESET in mutations:
        return previous_derivative / m  # the next mean divides it again
    return 0.0
