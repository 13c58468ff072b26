"""The traced expressions in a report."""

import math
import random
import re
import unittest
from contextlib import suppress

from linreg import check, compute_cost
from tests.check.report_parser import is_first_step_correct, parse_expressions
from tests.check.templates import (
    LOOP,
    apply_edits,
    check_source,
    inject_mistakes,
)
from tests.optional_packages import np


class TestExpressions(unittest.TestCase):
    def test_actual_and_expected_expressions_are_adjacent(self):
        edits = (
            ("f - y[i]", "y[i] - w * x[i] + b"),
            ("1 / (2 * m) * total", "total / (2 * m)"),
        )
        report = check_source("cost", apply_edits(LOOP["cost"], *edits))
        *_, actual, expected = repr(report).splitlines()
        self.assertEndsWith(
            actual,
            " J = ((y[0] - w*x[0] + b)**2 + (y[1] - w*x[1] + b)**2 "
            "+ (y[2] - w*x[2] + b)**2)/6",
        )
        self.assertEndsWith(
            expected,
            " J = ((w*x[0] + b - y[0])**2 + (w*x[1] + b - y[1])**2 "
            "+ (w*x[2] + b - y[2])**2)/6",
        )
        self.assertEqual(actual.index("J ="), expected.index("J ="))

    def test_unknown_mistakes_show_their_expression(self):
        for kind, edits, name, text in [
            ("cost", [("y, w, b", "y, m, b"), ("w * x", "m * x")], "J", "(3*x[0] + b"),
            ("gradient", [("dw / m", "dw / 47")], "dj_dw", "*x[2])/47"),
            ("descent", [("alpha * db / m", "alpha * b")], "b", "b - alpha*b"),
            ("gradient", [("* x[i]\n", "* x[m - 1]\n")], "dj_dw", "y[0])*x[2]"),
        ]:
            expressions = parse_expressions(
                check_source(kind, apply_edits(LOOP[kind], *edits))
            )
            self.assertEqual(list(expressions), [name])
            self.assertIn(text, expressions[name])

    def test_correct_first_step_is_stated_in_place_of_an_expression(self):
        decaying = apply_edits(LOOP["descent"], ("db / m", "db / m; alpha *= 0.9"))
        report = check_source("descent", decaying)
        self.assertTrue(is_first_step_correct(report))
        self.assertEqual(parse_expressions(report), {})
        for mistake_id in "sign", "not-simultaneous":
            source = inject_mistakes(LOOP, "descent", [mistake_id])
            self.assertFalse(is_first_step_correct(check_source("descent", source)))

    def test_first_step_is_traced_on_the_reported_call(self):
        by_value = apply_edits(LOOP["descent"], ("y[i]", "y[x.index(x[i])]"))
        report = check_source("descent", by_value)
        self.assertFalse(is_first_step_correct(report))
        self.assertIn("w*x[3] + b - y[1]", parse_expressions(report)["b"])

    def test_stored_traced_number_behaves_as_its_value(self):
        history = []
        source = apply_edits(
            LOOP["cost"], ("return 1", "history.append(total); return -1")
        )
        self.assertTrue(
            parse_expressions(check_source("cost", source, history=history))
        )
        stored = history[-1]  # the errors are -19, 9 and 18
        self.assertEqual(f"{[stored]} {stored} {stored:.2f}", "[766.0] 766.0 766.00")
        self.assertEqual(
            [stored / 2, int(stored), stored % 100, +stored], [383, 766, 66, 766]
        )
        self.assertEqual({stored, 766}, {766})
        self.assertFalse(stored - 766)
        self.assertEqual(compute_cost([0], [0], 0, stored), 766**2 / 2)

    def test_descent_with_a_known_mistake_shows_no_expression(self):
        for edit in ("- alpha", "+ alpha"), ("alpha * ", "0.01 * "):
            report = check_source("descent", apply_edits(LOOP["descent"], edit))
            self.assertTrue(report.mistakes)
            self.assertEqual(parse_expressions(report), {})

    def test_gradient_with_a_known_mistake_shows_its_expressions(self):
        report = check_source("gradient", inject_mistakes(LOOP, "gradient", ["sign"]))
        self.assertEqual(list(parse_expressions(report)), ["dj_dw", "dj_db"])

    @unittest.skipUnless(np, "needs NumPy")
    def test_expression_survives_numpy_operations(self):
        for user_function, text in [
            (lambda x, y, w, b: np.sum(w * x + b - y) ** 2 / 6, "y[2]))**2/6"),
            (lambda x, y, w, b: np.mean(abs(w * x - y)), "abs(w*x[2] - y[2]))/3"),
            (lambda x, y, w, b: (w * x + b) @ y, "(w*x[1] + b)*y[1]"),
        ]:
            self.assertIn(text, parse_expressions(check.cost(user_function))["J"])

    def test_lost_or_overlong_expression_is_omitted(self):
        fixed_count = apply_edits(LOOP["descent"], ("range(num_iters)", "range(50)"))
        for report in (
            check.cost(lambda x, y, w, b: math.sqrt(w * w)),
            check_source("descent", fixed_count),
        ):
            self.assertIn(report.mistakes, [("other-mistake",), ("ignores-data",)])
            self.assertEqual(parse_expressions(report), {})

    def test_random_expression_evaluates_to_the_functions_result(self):
        rng = random.Random(1)

        def generate_expression(depth):
            if not depth:
                return rng.choice(["w", "b", "x[0]", "y[1]", "3", "(-2)", "0.5", "1"])
            template = rng.choice(
                ["A + A", "A - A", "A * A", "A / A", "A // A", "A ** 2", "-A", "abs(A)"]
            )
            return (
                "("
                + re.sub("A", lambda _: generate_expression(depth - 1), template)
                + ")"
            )

        comparison_count = 0
        for _ in range(150):
            user_function = eval(f"lambda x, y, w, b: {generate_expression(3)}")
            for text in parse_expressions(check.cost(user_function)).values():
                # New inputs, so that missing parentheses cannot pass by chance.
                arguments = [1.37], [0, -4.21], 2.83, 0.59
                reparsed = eval(f"lambda x, y, w, b: {text}")
                with suppress(ZeroDivisionError):
                    self.assertAlmostEqual(
                        reparsed(*arguments), user_function(*arguments), 4, text
                    )
                    comparison_count += 1
        self.assertGreater(comparison_count, 100)
