"""The ids that a report's `mistakes` can hold, and the hint for each mistake."""

from enum import StrEnum


class MistakeId(StrEnum):
    """A public id. Reports list the ids of mistakes in this order."""

    NO_B = "no-b"
    MINUS_B = "minus-b"
    NOT_SQUARED = "not-squared"
    SQUARED = "squared"
    BRACKETS = "brackets"
    NO_X = "no-x"
    EXTRA_X = "extra-x"
    SIGN = "sign"
    FIRST_ONLY = "first-only"
    LAST_ONLY = "last-only"
    SKIPS_ONE = "skips-one"
    DIVIDES_IN_LOOP = "divides-in-loop"
    NO_MEAN = "no-mean"
    TIMES_M = "times-m"
    DOUBLED = "doubled"
    HALVED = "halved"
    NO_ALPHA = "no-alpha"
    FROZEN = "frozen"
    NOT_SIMULTANEOUS = "not-simultaneous"
    NOT_RESET = "not-reset"
    STALE_GRADIENT = "stale-gradient"
    STEP_COUNT = "step-count"
    SWAPPED = "swapped"
    CHANGES_DATA = "changes-data"
    IGNORES_DATA = "ignores-data"

    # These identify an outcome, and have no hint.
    RAISES = "raises"  # it raised an exception or timed out
    BAD_RETURN = "bad-return"
    NO_VERDICT = "no-verdict"  # it is nondeterministic, or its start is unknown
    OTHER_MISTAKE = "other-mistake"  # it is incorrect, and no other id applies
    OWN_DATA = "own-data"  # it fails on the caller's x and y
    OTHER_COST = "other-cost"  # it is correct for a different cost function


# The names of the outputs or parameters that each mistake affects.
type NamesByMistakeId = dict[MistakeId, list[str]]

# Each hint gives the effect on the results, then asks about the likely cause.
HINTS = {
    MistakeId.NO_B: "the prediction has no intercept. Does f add b?",
    MistakeId.MINUS_B: (
        "the prediction subtracts b. Is y - (w*x + b) written as y - w*x + b?"
    ),
    MistakeId.NOT_SQUARED: (
        "it sums the errors, or their absolute values. Is each error squared?"
    ),
    MistakeId.SQUARED: (
        "the errors are squared. Does the gradient's formula have a square?"
    ),
    MistakeId.BRACKETS: (
        "the square or x[i] applies to only part of f - y. Is the whole error in "
        "parentheses?"
    ),
    MistakeId.NO_X: (
        "the errors are not multiplied by x[i]. Is x[i] missing, or is dj_db used for "
        "dj_dw?"
    ),
    MistakeId.EXTRA_X: (
        "the errors are multiplied by x[i]. Is there an extra x[i], or is dj_dw used "
        "for dj_db?"
    ),
    MistakeId.SIGN: (
        "the sign is flipped. Is there an extra minus, y - f in place of f - y, or an "
        "update that adds?"
    ),
    MistakeId.FIRST_ONLY: (
        "only the first example is used. Is the return inside the loop over the "
        "examples?"
    ),
    MistakeId.LAST_ONLY: (
        "only the last example is used. Is the += outside the loop, or written as =? "
        "Is the sum reset inside the loop, or the index left over from another loop?"
    ),
    MistakeId.SKIPS_ONE: (
        "the first or last example is skipped. Does i run from 0 to m - 1?"
    ),
    MistakeId.DIVIDES_IN_LOOP: (
        "earlier terms are divided more than once. Is the division inside the loop?"
    ),
    MistakeId.NO_MEAN: (
        "there is an extra factor of m. Is the division by m missing, or is a whole "
        "sum, such as np.sum, added on every pass of a loop?"
    ),
    MistakeId.TIMES_M: (
        "the sum is multiplied by m, not divided. Is 1/(2*m) written as 1/2*m?"
    ),
    MistakeId.DOUBLED: (
        "there is an extra factor of 2. Does J divide by 2*m, and the gradient by m?"
    ),
    MistakeId.HALVED: (
        "there is an extra factor of 1/2. Does J divide by 2*m, and the gradient by m?"
    ),
    MistakeId.NO_ALPHA: (
        "the learning rate is not applied. Does the update multiply by alpha?"
    ),
    MistakeId.FROZEN: (
        "the value never changes. Is the new value stored, and then returned?"
    ),
    MistakeId.NOT_SIMULTANEOUS: (
        "the update is not simultaneous. Are both partial derivatives computed before "
        "w or b changes?"
    ),
    MistakeId.NOT_RESET: (
        "earlier gradients accumulate. Do the sums start from 0 in every iteration?"
    ),
    MistakeId.STALE_GRADIENT: (
        "every iteration uses the first gradient. Is it recomputed from the latest w "
        "and b?"
    ),
    MistakeId.STEP_COUNT: (
        "they are not updated num_iters times. Are they updated and stored inside the "
        "loop? Does it run num_iters times, and only then return? Does a stopping rule "
        "end it too early?"
    ),
    MistakeId.SWAPPED: (
        "they are swapped. Are they returned in the same order as the parameters? Or "
        "are the partial derivatives exchanged, as in w - alpha*dj_db?"
    ),
    MistakeId.CHANGES_DATA: (
        "It modifies x or y. Is there an error = y, then error -= ...?"
    ),
    MistakeId.IGNORES_DATA: (
        "changing the argument has no effect. Is a global variable or a constant used "
        "instead, or is the parameter overwritten?"
    ),
}
