"""Call a user function under one parameter binding, and parse what it returns."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import BoundArguments
from itertools import islice
from textwrap import shorten
from typing import NamedTuple

from linreg._utils.validation import is_collection, to_float, validate_examples
from linreg.check.cases import CallArguments
from linreg.check.expressions import get_expression
from linreg.check.signatures import ParameterBinding, get_function_name
from linreg.check.specs import FunctionSpec, Role, UserFunction
from linreg.check.timeout import (
    ExceptionRaised,
    ExecutionProgress,
    TimedOut,
    call_with_timeout,
)

# The loop iterations that a call may execute, which is far more than the lessons need.
BASE_LOOP_BUDGET = 500
LOOP_BUDGET_PER_EXAMPLE = 10  # in each iteration of gradient descent

MAX_REPR_LENGTH = 70  # characters of a return value in a report


class CallResult(NamedTuple):
    """A call that returned numbers, whether or not they are correct."""

    arguments: CallArguments
    outputs: list[float]  # in the order of FunctionSpec.output_names
    expressions: list[str]  # of each output, if the arguments were traced
    has_modified_input: bool


class BadReturn(NamedTuple):
    """A return value that does not match the spec's outputs."""

    text: str
    values: list[object]  # the return value, then its items at the outputs' indices


class CallFailure(NamedTuple):
    """A call that returned no numbers."""

    arguments: CallArguments
    cause: ExceptionRaised | TimedOut | BadReturn
    progress: ExecutionProgress


type CallOutcome = CallResult | CallFailure


class OutputValue(NamedTuple):
    """One number that a function returned."""

    value: float
    expression: str


class ContainerType(NamedTuple):
    """A type in which x and y are passed."""

    name: str
    source_template: str  # code that builds one, with {} for the list of numbers
    conversion_template: str  # code that converts any column {} to flat floats in one
    build: Callable[[list[float]], object]  # always copies


ARRAY_CONVERSION = "np.array({}, float).ravel()"
LIST_CONTAINER = ContainerType("lists", "{}", f"{ARRAY_CONVERSION}.tolist()", list)


@dataclass(frozen=True)
class BoundFunction:
    """A user function, with one parameter binding and one container type."""

    spec: FunctionSpec
    function: UserFunction
    binding: ParameterBinding
    container: ContainerType

    @property
    def name(self) -> str:
        return get_function_name(self.function)

    def has_role(self, role: Role) -> bool:
        """Return whether a parameter is bound to role."""
        return role in self.binding.roles.values()

    def reorder_outputs[Item](self, outputs: Sequence[Item]) -> list[Item]:
        """Convert outputs from the function's order to the spec's, or back."""
        return list(reversed(outputs)) if self.binding.is_b_first else list(outputs)

    def call_with_copies(self, arguments: CallArguments) -> CallOutcome:
        """Call the function with arguments, passing x and y in new containers."""
        build = self.container.build
        return self.call_with_data(build(arguments.x), build(arguments.y), arguments)

    def call_with_data(
        self, x: object, y: object, arguments: CallArguments
    ) -> CallOutcome:
        """Call the function on x and y, which contain the data of arguments.

        The function may modify x and y.
        """
        if not self.has_role(Role.W):
            arguments = arguments._replace(w=0, b=0)
        if not self.has_role(Role.NUM_ITERS):
            arguments = arguments._replace(num_iters=1)
        bound = self._bind_arguments(x, y, arguments)

        def call_and_parse() -> list[OutputValue] | BadReturn:
            # A generator runs as it is consumed, so parsing needs the timeout too.
            return_value = self.function(*bound.args, **bound.kwargs)
            return _parse_outputs(self.spec, return_value)

        example_count = len(arguments.x) * arguments.num_iters
        max_loop_count = BASE_LOOP_BUDGET + LOOP_BUDGET_PER_EXAMPLE * example_count
        parsed, progress = call_with_timeout(call_and_parse, max_loop_count)
        if not isinstance(parsed, list):
            return CallFailure(arguments, parsed, progress)

        outputs = self.reorder_outputs(parsed)
        return CallResult(
            arguments,
            outputs=[output.value for output in outputs],
            expressions=[output.expression for output in outputs],
            has_modified_input=not _is_data_unchanged(x, y, arguments),
        )

    def _bind_arguments(
        self, x: object, y: object, arguments: CallArguments
    ) -> BoundArguments:
        """Give each parameter its role's argument, a callback or its default."""
        values: OrderedDict[str, object] = OrderedDict(self.binding.callbacks)
        data_by_role = {Role.X: x, Role.Y: y}
        for name, role in self.binding.roles.items():
            values[name] = data_by_role.get(role, arguments.get_argument(role))
        bound = BoundArguments(self.binding.signature, values)
        bound.apply_defaults()
        return bound


def _is_data_unchanged(x: object, y: object, arguments: CallArguments) -> bool:
    try:
        return validate_examples(x, y) == (arguments.x, arguments.y)
    except TypeError, ValueError:  # for example, the function emptied them
        return False


def _parse_outputs(
    spec: FunctionSpec, return_value: object
) -> list[OutputValue] | BadReturn:
    """Extract spec's outputs from return_value, in the function's order."""
    items = [return_value]
    if is_collection(return_value):
        items = list(islice(return_value, spec.max_return_length + 1))

    outputs = items[: len(spec.output_names)]
    has_valid_length = len(spec.output_names) <= len(items) <= spec.max_return_length
    if has_valid_length and all(map(_is_number, outputs)):
        return [
            OutputValue(to_float("output", output), get_expression(output))
            for output in outputs
        ]
    text = shorten(repr(return_value), MAX_REPR_LENGTH, placeholder=" ...")
    return BadReturn(text, [return_value, *outputs])


def _is_number(value: object) -> bool:
    """Return whether value is a number, or an array of one number."""
    try:
        to_float("output", value)
    except TypeError, ValueError:
        return False
    return value is not None
