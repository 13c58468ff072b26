"""The parameters and outputs of the four kinds of function that can be checked."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

type UserFunction = Callable[..., object]


class Role(Enum):
    """The purpose of a parameter, whatever its name."""

    X = "x"
    Y = "y"
    W = "w"
    B = "b"
    ALPHA = "alpha"
    NUM_ITERS = "num_iters"


type RoleSequence = tuple[Role, ...]

EVALUATION_ROLES = (Role.X, Role.Y, Role.W, Role.B)
STEP_ROLES = (*EVALUATION_ROLES, Role.ALPHA)
DESCENT_ROLES = (*STEP_ROLES, Role.NUM_ITERS)
ZERO_START_ROLES = (Role.X, Role.Y, Role.ALPHA, Role.NUM_ITERS)


class FunctionSpec(NamedTuple):
    """The specification of a cost, a gradient, a step or a descent."""

    name: str
    roles: RoleSequence  # in the lesson's order
    output_names: tuple[str, ...]
    max_return_length: int  # including any values that follow the outputs
    output_description: str  # for reports

    @property
    def updates_parameters(self) -> bool:
        """Whether this is a step or a descent."""
        return Role.ALPHA in self.roles

    @property
    def recognized_roles(self) -> RoleSequence:
        """The roles that parameter names are matched against.

        For a step they include num_iters, although a step does not take it. Otherwise
        a loop's parameter such as epochs would be bound to a free role such as b.
        """
        return DESCENT_ROLES if self.updates_parameters else self.roles


COST_SPEC = FunctionSpec(
    name="cost",
    roles=EVALUATION_ROLES,
    output_names=("J",),
    max_return_length=1,
    output_description="J",
)
GRADIENT_SPEC = FunctionSpec(
    name="gradient",
    roles=EVALUATION_ROLES,
    output_names=("dj_dw", "dj_db"),
    max_return_length=2,
    output_description="both partial derivatives",
)
DESCENT_SPEC = FunctionSpec(
    name="descent",
    roles=DESCENT_ROLES,
    output_names=("w", "b"),
    max_return_length=8,  # histories may follow w and b, but a history alone is longer
    output_description="w and b, but no histories,",
)
STEP_SPEC = DESCENT_SPEC._replace(
    name="step", roles=STEP_ROLES, output_description="w and b"
)
