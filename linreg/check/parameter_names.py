"""Infer the roles of a function's parameters from their names."""

import re
from collections.abc import Iterator
from inspect import Parameter

from linreg.check.specs import Role, RoleSequence

type RolesByName = dict[str, Role]

# Roles and patterns are in order of priority, so y_intercept is a b and not a y.
NAME_PATTERNS_BY_ROLE = {
    Role.B: ["intercept", "bias", "b", "c", "offset", "int"],
    Role.W: ["w", "m", "slope", "coef[a-z]*", "weights?", "theta"],
    Role.ALPHA: [
        "learning_rate",
        "lr",
        "alpha",
        "eta",
        "l",
        "[a-z]*rate",
        "step_?size",
    ],
    Role.NUM_ITERS: ["num_iters", "[a-z]*epochs?", "[a-z]*iter[a-z]*", "[a-z]*steps"],
    Role.X: ["xs?"],
    Role.Y: ["ys?"],
}

# These often name data, so any other match, such as m_now, has priority.
AMBIGUOUS_NAMES = ("weight", "weights", "c")

# Predictions, tolerances and printing options, which have no role. Each matches the
# start of a word, so footprint is supported. The prefixes are those of yhat and rtol.
UNSUPPORTED_NAME_PATTERN = (
    "^eps|(^|_)([yYf]?(pred(?!ictor)|hat)|[arxfg]?tol|thresh|criteri|verbose|print)"
)


def is_required(parameter: Parameter) -> bool:
    return parameter.default is Parameter.empty


def is_unsupported_name(name: str) -> bool:
    return re.search(UNSUPPORTED_NAME_PATTERN, name) is not None


def infer_roles_from_names(
    parameters: list[Parameter], roles: RoleSequence
) -> RolesByName:
    """Match parameters to roles by name. Required parameters have priority."""
    required_names = [p.name for p in parameters if is_required(p)]
    optional_names = [p.name for p in parameters if not is_required(p)]

    matches: RolesByName = {}
    for names in required_names, optional_names:
        unambiguous = [name for name in names if name not in AMBIGUOUS_NAMES]
        ambiguous = [name for name in names if name in AMBIGUOUS_NAMES]
        for group in unambiguous, ambiguous:
            for name, role in _iter_role_candidates(group):
                is_available = role in roles and role not in matches.values()
                if is_available and name not in matches:
                    matches[name] = role
    return matches


def _iter_role_candidates(names: list[str]) -> Iterator[tuple[str, Role]]:
    """Yield each of names with each role that it matches, in order of priority."""
    # In a pair such as theta0 and theta1, the 0 is the intercept.
    for name in names:
        paired_name = name.replace("0", "1")
        if paired_name != name and paired_name in names:
            yield name, Role.B
            yield paired_name, Role.W

    # A whole name, such as slope.
    for role, patterns in NAME_PATTERNS_BY_ROLE.items():
        for pattern in patterns:
            for name in names:
                if re.fullmatch(pattern, name.lower()):
                    yield name, role

    # A part of a name, as in initial_slope.
    for name in names:
        for role, patterns in NAME_PATTERNS_BY_ROLE.items():
            if re.search(f"(^|_)({'|'.join(patterns)})(_|$)", name.lower()):
                yield name, role


def is_w_b_order_ambiguous(roles: RolesByName, name_matches: RolesByName) -> bool:
    """Return whether the parameters that roles has for w and b could be the reverse.

    They could if neither is in name_matches, or if they are named a and b, since some
    textbooks write a + b*x.
    """
    if Role.W not in roles.values():
        return False
    name_by_role = {role: name for name, role in roles.items()}
    w_name = name_by_role[Role.W]
    b_name = name_by_role[Role.B]
    if w_name not in name_matches and b_name not in name_matches:
        return True
    return "a" in w_name.lower().split("_") and "b" in b_name.lower().split("_")
