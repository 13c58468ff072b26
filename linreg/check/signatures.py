"""Bind a function's parameters to roles, or reject its signature."""

import re
from collections.abc import Iterator
from functools import partial
from inspect import Parameter, Signature, signature
from itertools import combinations
from types import FunctionType, MethodType
from typing import NamedTuple

from linreg._utils.formatting import format_error
from linreg.check.parameter_names import (
    RolesByName,
    infer_roles_from_names,
    is_required,
    is_unsupported_name,
    is_w_b_order_ambiguous,
)
from linreg.check.specs import (
    DESCENT_SPEC,
    STEP_SPEC,
    ZERO_START_ROLES,
    FunctionSpec,
    Role,
    RoleSequence,
    UserFunction,
)
from linreg.cost import compute_cost
from linreg.gradient import compute_gradient

# The lesson function to pass for a parameter whose name starts with each pattern.
DEFAULT_CALLBACKS: dict[str, UserFunction] = {
    "cost_f|compute_cost": compute_cost,
    "grad(ient)?_f|compute_grad": compute_gradient,
}

MISSING_NUM_ITERS_HINT = """\
check found no num_iters. If it takes a single step, pass it to check.step.
If it repeats until convergence, or a fixed number of times, add a parameter \
num_iters as its maximum iteration count, and keep any stopping rule inside."""

ADAPTER_HINT_TEMPLATE = """\
A lambda that keeps your order of w and b can adapt other signatures.
For example, this adapts f(points, {rest}):
    lambda x, y, {rest}: f(list(zip(x, y)), {rest})"""


class ParameterBinding(NamedTuple):
    """One assignment of roles to a function's parameters, and its result order."""

    signature: Signature
    roles: RolesByName
    callbacks: dict[str, UserFunction]  # by parameter name
    is_b_first: bool


def infer_bindings(
    spec: FunctionSpec, function: UserFunction
) -> list[ParameterBinding]:
    """Return function's possible bindings, most likely first, or raise TypeError."""
    function_signature = _get_signature(spec, function)
    callbacks = {}
    parameters = []
    for parameter in function_signature.parameters.values():
        if callback := _find_default_callback(parameter.name):
            if is_required(parameter) or parameter.default is None:
                callbacks[parameter.name] = callback
        elif not _is_option(parameter):
            parameters.append(parameter)

    bindings = [
        ParameterBinding(function_signature, roles, callbacks, _is_b_first(roles))
        for roles in _iter_role_assignments(spec, parameters)
    ]
    if not bindings:
        name_matches = infer_roles_from_names(parameters, spec.recognized_roles)
        has_num_iters = Role.NUM_ITERS in name_matches.values()
        raise _build_signature_error(spec, function, has_num_iters)
    return bindings


def get_function_name(function: UserFunction) -> str:
    """Return function's name, or its class's name if it is a callable object."""
    if isinstance(function, partial):
        return get_function_name(function.func)
    return getattr(function, "__name__", type(function).__name__)


def _get_signature(spec: FunctionSpec, function: UserFunction) -> Signature:
    """Return function's signature, or spec's if function takes *args."""
    try:
        function_signature = signature(_remove_annotations(function))
    except ValueError:
        name = get_function_name(function)
        hint = "Wrap it in a lambda"
        message = format_error("function", "have a signature", name, hint)
        raise TypeError(message) from None
    kinds = [parameter.kind for parameter in function_signature.parameters.values()]
    if Parameter.VAR_POSITIONAL not in kinds:
        return function_signature
    return Signature(
        [Parameter(role.value, Parameter.POSITIONAL_ONLY) for role in spec.roles]
    )


def _remove_annotations(function: UserFunction) -> UserFunction:
    """Return a callable with function's parameters, but without its annotations.

    signature() evaluates annotations under every annotation_format, even STRING.
    """
    match function:
        case MethodType(__func__=unbound, __self__=instance):
            return MethodType(_remove_annotations(unbound), instance)
        case object(__signature__=Signature()):
            return function
        case object(__wrapped__=wrapped):
            return _remove_annotations(wrapped)
        case partial(func=inner, args=args, keywords=keywords):
            return partial(_remove_annotations(inner), *args, **keywords)
        case FunctionType():
            return FunctionType(
                function.__code__,
                globals={},
                argdefs=function.__defaults__,
                kwdefaults=function.__kwdefaults__,
                closure=function.__closure__,
            )
        case object(__call__=MethodType() as method):
            return _remove_annotations(method)
    return function


def _find_default_callback(name: str) -> UserFunction | None:
    """Return the lesson function for a parameter name such as cost_function."""
    for pattern, callback in DEFAULT_CALLBACKS.items():
        if re.match(pattern, name):
            return callback
    return None


def _is_option(parameter: Parameter) -> bool:
    """Return whether parameter is an option, such as plot=False, tol=1e-6 or **kw."""
    if is_required(parameter):
        return parameter.kind is Parameter.VAR_KEYWORD
    return isinstance(parameter.default, bool) or is_unsupported_name(parameter.name)


def _iter_role_assignments(
    spec: FunctionSpec, parameters: list[Parameter]
) -> Iterator[RolesByName]:
    """Yield each assignment of roles that covers all the required parameters.

    An optional parameter keeps its default, unless a role would be left unassigned.
    """
    name_matches = infer_roles_from_names(parameters, spec.recognized_roles)
    required = [p for p in parameters if is_required(p)]
    candidates = _find_candidate_optionals(parameters, name_matches, spec.roles)

    for roles in _list_role_sequences(spec.roles, parameters, name_matches):
        optional_count = len(roles) - len(required)
        if optional_count < 0:
            continue  # there are more required parameters than roles
        for optional in combinations(candidates, optional_count):
            selected = [p for p in parameters if is_required(p) or p in optional]
            selected_matches = infer_roles_from_names(selected, spec.recognized_roles)
            yield from _assign_remaining_roles(roles, selected, selected_matches)


def _list_role_sequences(
    roles: RoleSequence, parameters: list[Parameter], name_matches: RolesByName
) -> list[RoleSequence]:
    """Return roles, then ZERO_START_ROLES for a descent that may take no w and b.

    It does take them if every role has a required parameter or a name match.
    ZERO_START_ROLES would then leave w=0 and b=0 at their defaults, and so untested.
    """
    assignable = [p for p in parameters if is_required(p) or p.name in name_matches]
    if Role.NUM_ITERS in roles and len(assignable) < len(roles):
        return [roles, ZERO_START_ROLES]
    return [roles]


def _find_candidate_optionals(
    parameters: list[Parameter], name_matches: RolesByName, roles: RoleSequence
) -> list[Parameter]:
    """Return the optional parameters with a name match, or a free role's index."""
    matched_roles = name_matches.values()
    free_indices = [i for i, role in enumerate(roles) if role not in matched_roles]
    candidates = []
    for index, parameter in enumerate(parameters):
        is_candidate = parameter.name in name_matches or index in free_indices
        if is_candidate and not is_required(parameter):
            candidates.append(parameter)
    return candidates


def _assign_remaining_roles(
    roles: RoleSequence, parameters: list[Parameter], name_matches: RolesByName
) -> list[RolesByName]:
    """Complete name_matches by pairing the other roles and parameters in order."""
    unmatched = [p for p in parameters if p.name not in name_matches]
    remaining_roles = [role for role in roles if role not in name_matches.values()]
    if len(unmatched) != len(remaining_roles):
        return []

    role_by_name = dict(name_matches)
    for parameter, role in zip(unmatched, remaining_roles, strict=True):
        if not _can_take_role(parameter, role):
            return []
        role_by_name[parameter.name] = role

    assignment = {p.name: role_by_name[p.name] for p in parameters}  # signature order
    if not is_w_b_order_ambiguous(assignment, name_matches):
        return [assignment]
    swap = {Role.W: Role.B, Role.B: Role.W}
    swapped = {name: swap.get(role, role) for name, role in assignment.items()}
    return [assignment, swapped]


def _can_take_role(parameter: Parameter, role: Role) -> bool:
    """Return False for a name such as y_pred, and for delta=1e-6 as num_iters."""
    if is_unsupported_name(parameter.name):
        return False
    is_below_one = isinstance(parameter.default, int | float) and parameter.default < 1
    return not (role is Role.NUM_ITERS and is_below_one)


def _is_b_first(roles: RolesByName) -> bool:
    """Return whether b precedes w. A pair of results follows the same order."""
    order = list(roles.values())
    return Role.W in order and order.index(Role.B) < order.index(Role.W)


def _build_signature_error(
    spec: FunctionSpec, function: UserFunction, has_num_iters: bool
) -> TypeError:
    """Return the error for a function whose parameters cannot be bound to spec."""
    expected = f"({_format_roles(spec.roles)})"
    if spec is DESCENT_SPEC:
        expected += f", or ({_format_roles(ZERO_START_ROLES)}) to start from 0"
    actual = ", ".join(_get_signature(spec, function).parameters)
    lines = [
        format_error(get_function_name(function), f"take {expected}", f"({actual})."),
        "The usual names work in any order. Give extra parameters default values.",
        "To adapt a theta vector, a DataFrame or an array of points, see check's page:",
        "    linreg/check/README.md",
    ]

    if spec is DESCENT_SPEC and not has_num_iters:
        lines.append(MISSING_NUM_ITERS_HINT)
    elif spec is STEP_SPEC and has_num_iters:
        lines.append("If it runs several iterations, pass it to check.descent.")
    else:
        roles_after_data = spec.roles[2:]
        lines.append(ADAPTER_HINT_TEMPLATE.format(rest=_format_roles(roles_after_data)))
    return TypeError("\n".join(lines))


def _format_roles(roles: RoleSequence) -> str:
    return ", ".join(role.value for role in roles)
