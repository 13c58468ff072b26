"""Correct source code in two styles, and the edits that inject each mistake."""

import math
import random
from functools import partial, reduce
from itertools import count
from typing import NamedTuple
from unittest import mock

import linreg
from linreg import check
from tests.reference import generate_data

LOOP = {
    "cost": """
def user_function(x, y, w, b):
    m = len(x)
    total = 0
    for i in range(m):
        f = w * x[i] + b
        total += (f - y[i]) ** 2
    return 1 / (2 * m) * total
""",
    "gradient": """
def user_function(x, y, w, b):
    m = len(x)
    dw = db = 0
    for i in range(m):
        f = w * x[i] + b
        dw += (f - y[i]) * x[i]
        db += (f - y[i])
    return dw / m, db / m
""",
    "descent": """
def user_function(x, y, w_in, b_in, alpha, num_iters):
    m = len(x)
    w, b = w_in, b_in
    for step in range(num_iters):
        dw = db = 0
        for i in range(m):
            f = w * x[i] + b
            dw += (f - y[i]) * x[i]
            db += (f - y[i])
        w = w - alpha * dw / m
        b = b - alpha * db / m
    return w, b
""",
}
TERSE = {
    "cost": """
def user_function(xs, ys, slope, shift):
    pairs = [(slope * p + shift, q) for p, q in zip(xs, ys)]
    return sum([(f - q) ** 2 for f, q in pairs]) / len(xs) / 2
""",
    "gradient": """
def user_function(xs, ys, slope, shift):
    rows = [(slope * p + shift, q, p) for p, q in zip(xs, ys)]
    terms = [(f - q) * p for f, q, p in rows], [(f - q) for f, q, p in rows]
    return [sum(t) / len(xs) for t in terms]
""",
    "descent": """
def user_function(xs, ys, w, b, cost_function, gradient_function, rate, n):
    start, costs = (w, b), []
    g = h = 0
    while len(costs) < n:
        g, h = gradient_function(xs, ys, w, b)
        w, b = w - rate * g, b - rate * h
        costs.append(cost_function(xs, ys, w, b))
    return w, b, costs
""",
}

# These edits remove the parameters w and b from LOOP's descent.
ZERO_START_EDITS = [("w_in, b_in, ", ""), ("w_in, b_in", "0, 0")]

# These turn it into a single step.
SINGLE_STEP_EDITS = [(", num_iters)", ")"), ("range(num_iters)", "[0]")]

# This makes a loop require arrays, as course code does.
SHAPE_EDIT = "len(x)", "x.shape[0]"


class Edits(NamedTuple):
    """The (old, new) replacements that inject one mistake into each style."""

    loop: list[tuple[str, str]]
    terse: list[tuple[str, str]] | None = None


SUM_EDITS = {
    "no-b": Edits(
        loop=[("x[i] + b", "x[i] + 0")],
        terse=[("p + shift", "p")],
    ),
    "minus-b": Edits(
        loop=[("x[i] + b", "x[i] - b")],
        terse=[("p + shift", "p - shift")],
    ),
    "skips-one": Edits(
        loop=[("range(m)", "range(1, m)")],
        terse=[("zip(xs, ys)", "zip(xs[:-1], ys)")],
    ),
}
GRADIENT_EDITS = {
    "squared": Edits(
        loop=[("(f - y[i])", "(f - y[i]) ** 2")],
        terse=[("(f - q)", "(f - q) ** 2")],
    ),
    "brackets": Edits(
        loop=[("(f - y[i]) * x", "f - y[i] * x")],
        terse=[("(f - q) * p", "f - q * p")],
    ),
    "no-x": Edits(
        loop=[(" * x[i]\n", "\n")],
        terse=[(" * p for", " for")],
    ),
    "extra-x": Edits(
        loop=[("db += (", "db += x[i] * (")],
        terse=[("], [(", "], [p * (")],
    ),
    "sign": Edits(
        loop=[("f - y[i]", "y[i] - f")],
        terse=[("f - q", "q - f")],
    ),
    "last-only": Edits(
        loop=[("+=", "=")],
        terse=[("sum(t)", "sum(t[-1:])")],
    ),
    "no-mean": Edits(
        loop=[(" / m", "")],
        terse=[(" / len(xs)", "")],
    ),
    "times-m": Edits(
        loop=[(" / m", " * m")],
        terse=[(" / len(xs)", " * len(xs)")],
    ),
    "doubled": Edits(
        loop=[("dw / ", "2 * dw / "), ("db / ", "2 * db / ")],
        terse=[("[sum", "[2 * sum")],
    ),
    "halved": Edits(
        loop=[("dw / ", "dw / 2 / "), ("db / ", "db / 2 / ")],
        terse=[(" for t in", " / 2 for t in")],
    ),
}
EDITS_BY_KIND = {
    "cost": {
        **SUM_EDITS,
        "not-squared": Edits(
            loop=[(" ** 2", "")],
            terse=[("(f - q) ** 2", "abs(f - q)")],
        ),
        "brackets": Edits(
            loop=[("(f - y[i])", "f - y[i]")],
            terse=[("(f - q) **", "f - q **")],
        ),
        "first-only": Edits(
            loop=[("    return", "        return")],
            terse=[("in pairs]", "in pairs[:1]]")],
        ),
        "last-only": Edits(
            loop=[("+=", "=")],
            terse=[("in pairs]", "in pairs[-1:]]")],
        ),
        "divides-in-loop": Edits(
            loop=[("    return 1 / (2 * m) *", "        total /= 2 * m\n    return")],
            terse=[
                ("sum(", "reduce(lambda s, t: (s + t) / len(xs), "),
                ("]) / len(xs)", "], 0)"),
            ],
        ),
        "no-mean": Edits(
            loop=[("(2 * m)", "(2)")],
            terse=[(" / len(xs)", "")],
        ),
        "times-m": Edits(
            loop=[("(2 * m)", "2 * m")],
            terse=[("/ len(xs)", "* len(xs)")],
        ),
        "doubled": Edits(
            loop=[("return", "return 2 *")],
            terse=[(" / 2\n", "\n")],
        ),
        "halved": Edits(
            loop=[("return", "return 0.5 *")],
            terse=[(" / 2\n", " / 4\n")],
        ),
    },
    "gradient": {
        **SUM_EDITS,
        **GRADIENT_EDITS,
        "first-only": Edits(
            loop=[("    return", "        return")],
            terse=[("sum(t)", "sum(t[:1])")],
        ),
        "divides-in-loop": Edits(
            loop=[
                (
                    "    return dw / m, db / m",
                    "        dw /= m; db /= m\n    return dw, db",
                )
            ],
            terse=[
                ("sum(t) / len(xs)", "reduce(lambda s, e: (s + e) / len(xs), t, 0)")
            ],
        ),
        "swapped": Edits(
            loop=[("dw / m, db / m", "db / m, dw / m")],
            terse=[("in terms]", "in terms[::-1]]")],
        ),
    },
    "descent": {
        # The terse descent has no sums of its own.
        **{
            mistake_id: Edits(edits.loop)
            for mistake_id, edits in (SUM_EDITS | GRADIENT_EDITS).items()
        },
        "sign": Edits(
            loop=[("- alpha", "+ alpha")],
            terse=[("- rate", "+ rate")],
        ),
        "no-alpha": Edits(
            loop=[("alpha *", "")],
            terse=[("rate *", "")],
        ),
        "not-simultaneous": Edits(
            loop=[
                (
                    "        b = b -",
                    "        db = sum(w * p + b - q for p, q in zip(x, y))\n"
                    "        b = b -",
                )
            ],
            terse=[
                (
                    "w, b = w - rate * g, b - rate * h",
                    "b -= rate * h; w -= rate * gradient_function(xs, ys, w, b)[0]",
                )
            ],
        ),
        "not-reset": Edits(
            loop=[
                ("        dw = db = 0\n", ""),
                ("    w, b = w_in", "    dw = db = 0\n    w, b = w_in"),
            ],
            terse=[
                (
                    "g, h = gradient_function(xs, ys, w, b)",
                    "g, h = [old / len(xs) + new "
                    "for old, new in zip((g, h), gradient_function(xs, ys, w, b))]",
                )
            ],
        ),
        "stale-gradient": Edits(
            loop=[("f = w * x[i] + b", "f = w_in * x[i] + b_in")],
            terse=[
                ("gradient_function(xs, ys, w, b)", "gradient_function(xs, ys, *start)")
            ],
        ),
        "frozen": Edits(
            loop=[("b = b -", "c = b -")],
            terse=[("w, b = w -", "_, b = w -")],
        ),
        "step-count": Edits(
            loop=[("range(num_iters)", "range(1, num_iters)")],
            terse=[("< n", "<= n")],
        ),
        "swapped": Edits(
            loop=[("alpha * dw", "alpha * (db)"), ("alpha * db", "alpha * dw")],
            terse=[("g, h = grad", "h, g = grad")],
        ),
    },
}


def apply_edits(source, *edits):
    """Return source with each (old, new) replaced, or None if an old is missing."""
    for old, new in edits:
        if old not in source:
            return None
        source = source.replace(old, new)
    return source


def inject_mistakes(style, kind, mistake_ids):
    """Return the source of style[kind], with the edits for mistake_ids applied."""
    edits = []
    for mistake_id in mistake_ids:
        loop_edits, terse_edits = EDITS_BY_KIND[kind][mistake_id]
        edits += loop_edits if style is LOOP else terse_edits
    return apply_edits(style[kind], *edits)


def get_expected_ids(mistake_id):
    """Return report.mistakes for one mistake, which may be a different cost."""
    is_convention = mistake_id in ("doubled", "no-mean")
    return ("other-cost", mistake_id) if is_convention else (mistake_id,)


def compile_function(source, **namespace):
    """Return the user_function that source defines, with namespace as globals."""
    namespace["reduce"] = reduce
    exec(source, namespace)
    return namespace["user_function"]


def check_source(kind, source, **namespace):
    return getattr(check, kind)(compile_function(source, **namespace))


def check_edited_descent(*edits, **namespace):
    return check_source("descent", apply_edits(LOOP["descent"], *edits), **namespace)


def patch_fast_clock():
    """Advance the timeout's clock by a minute at each call."""
    return mock.patch("linreg.check.timeout.monotonic", count(step=60).__next__)


def sample_outputs(kind, source):
    """Return source's outputs on random input, or None if it raises."""
    rng = random.Random(1)
    function = compile_function(source)
    callbacks = ()
    if "cost_function" in source:
        callbacks = linreg.cost.compute_cost, linreg.gradient.compute_gradient
    outputs = []
    try:
        for m in 3, 4, 7, 12:
            x, y = generate_data(rng, m)
            settings = (rng.uniform(0.01, 0.1), 4) if kind == "descent" else ()
            w, b = rng.gauss(0, 2), rng.gauss(0, 2)
            result = function(x, y, w, b, *callbacks, *settings)
            outputs += map(float, [result] if kind == "cost" else result[:2])
    except Exception:
        return None
    return outputs


def are_outputs_close(first, second):
    if first is None or second is None:
        return False
    return all(map(partial(math.isclose, rel_tol=1e-7), first, second, strict=True))
