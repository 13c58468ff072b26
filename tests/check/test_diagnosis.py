"""Known mistakes get their ids, and incorrect code never passes."""

import ast
import copy
import math
import unittest
from functools import partial
from itertools import combinations

from linreg import check, compute_cost, compute_gradient
from linreg.check.mistakes import HINTS
from tests.check.report_parser import (
    has_gradient_hint,
    parse_expressions,
    parse_hint_subjects,
)
from tests.check.templates import (
    EDITS_BY_KIND,
    GRADIENT_EDITS,
    LOOP,
    SHAPE_EDIT,
    SINGLE_STEP_EDITS,
    SUM_EDITS,
    TERSE,
    ZERO_START_EDITS,
    apply_edits,
    are_outputs_close,
    check_source,
    compile_function,
    get_expected_ids,
    inject_mistakes,
    sample_outputs,
)
from tests.optional_packages import np


class TestKnownMistakes(unittest.TestCase):
    def test_each_mistake_gets_its_id_and_hint_in_both_styles(self):
        for kind, mistakes in EDITS_BY_KIND.items():
            for mistake_id, edits in mistakes.items():
                for style, edit in (LOOP, edits.loop), (TERSE, edits.terse):
                    if edit is None:
                        continue
                    with self.subTest(kind=kind, id=mistake_id, edit=edit):
                        report = check_source(kind, apply_edits(style[kind], *edit))
                        self.assertEqual(
                            (bool(report), report.mistakes),
                            (False, get_expected_ids(mistake_id)),
                        )
                        self.assertIn(HINTS[mistake_id], repr(report))

    @unittest.skipUnless(np, "needs NumPy")
    def test_each_mistake_gets_its_id_in_a_loop_over_arrays(self):
        for kind, mistakes in EDITS_BY_KIND.items():
            for mistake_id, edits in mistakes.items():
                report = check_source(
                    kind, apply_edits(LOOP[kind], SHAPE_EDIT, *edits.loop)
                )
                self.assertEqual(report.mistakes, get_expected_ids(mistake_id))

    def test_missing_parentheses_around_the_prediction_give_minus_b(self):
        edit = "(f - y[i])", "-(y[i] - w * x[i] + b)"
        for kind in "gradient", "descent":
            report = check_source(kind, apply_edits(LOOP[kind], edit))
            self.assertEqual(report.mistakes, ("minus-b",))

    def test_mistake_in_b_is_found_although_a_zero_start_hides_it(self):
        for mistake_id in "no-b", "minus-b":
            source = inject_mistakes(LOOP, "descent", [mistake_id, "brackets"])
            report = check_source("descent", apply_edits(source, *ZERO_START_EDITS))
            self.assertEqual(report.mistakes, (mistake_id, "brackets"))

    def test_every_id_with_a_hint_has_an_edit(self):
        ids_without_edits = {"changes-data", "ignores-data"}
        self.assertEqual(ids_without_edits.union(*EDITS_BY_KIND.values()), set(HINTS))

    def test_two_mistakes_get_both_ids_or_equivalent_ones(self):
        """One mistake may hide the other, or the two may equal a third."""
        match_count = 0
        for kind, mistakes in EDITS_BY_KIND.items():
            style = TERSE if kind != "descent" else LOOP
            for pair in combinations(mistakes, 2):
                if pair == ("divides-in-loop", "times-m") and kind == "cost":
                    continue  # together these edits multiply in the loop
                overwritten_ids = {
                    *SUM_EDITS,
                    *GRADIENT_EDITS,
                    "not-reset",
                    "stale-gradient",
                }
                if "not-simultaneous" in pair and set(pair) & overwritten_ids:
                    continue  # its edit recomputes db, which undoes the other
                source = inject_mistakes(style, kind, pair)
                if source is None:
                    continue
                report = check_source(kind, source)
                ids = [
                    mistake_id
                    for mistake_id in report.mistakes
                    if mistake_id != "other-cost"
                ]
                if set(ids) == set(pair):
                    match_count += 1
                    continue
                if "squared" in pair and "OverflowError" in repr(report):
                    continue  # it diverges, and ** on Python floats then raises
                with self.subTest(kind=kind, pair=pair, actual=report.mistakes):
                    equivalent_source = style[kind]
                    if not report:
                        self.assertTrue(ids)
                        equivalent_source = inject_mistakes(style, kind, ids)
                    self.assertTrue(
                        are_outputs_close(
                            sample_outputs(kind, source),
                            sample_outputs(kind, equivalent_source),
                        )
                    )
        self.assertGreater(match_count, 200)

    def test_each_mistake_gets_its_id_from_zero_in_either_result_order(self):
        for mistake_id, edits in EDITS_BY_KIND["descent"].items():
            for pair in "w, b", "b, w":
                extra_edits = ("w_in, b_in, ", ""), ("return w, b", f"return {pair}")
                source = apply_edits(LOOP["descent"], *edits.loop, *extra_edits)
                report = check_source("descent", source, w_in=0, b_in=0)
                self.assertEqual(report.mistakes, get_expected_ids(mistake_id))

    def test_three_mistakes_get_all_three_ids(self):
        for kind, ids in [
            ("cost", ("no-b", "last-only", "times-m")),
            ("gradient", ("no-x", "sign", "skips-one")),
            ("descent", ("no-mean", "not-reset", "step-count")),
        ]:
            source = inject_mistakes(LOOP, kind, ids)
            self.assertEqual(check_source(kind, source).mistakes, ids)

    def test_return_inside_the_descent_loop_gives_step_count(self):
        source = apply_edits(LOOP["descent"], ("    return", "        return"))
        self.assertEqual(check_source("descent", source).mistakes, ("step-count",))

    def test_invalid_return_values_give_bad_return(self):
        for kind, old, new in [
            ("cost", "return", "print(total); _ ="),
            ("cost", "* total", "* total, m"),
            ("cost", "1 / (2 * m) * total", "str(total)"),
            ("gradient", ", db / m", ""),
            ("gradient", "dw / m, db / m", "list(x)"),
            ("gradient", "dw / m,", "list(x),"),
            ("descent", "return w, b", "return w"),
            ("descent", "return w, b", "return w, None"),
        ]:
            report = check_source(kind, LOOP[kind].replace(old, new))
            self.assertEqual(report.mistakes, ("bad-return",), new)

    def test_global_data_in_place_of_a_parameter_is_reported(self):
        data = {"x": [1.0, 2.0] * 30, "y": [3.0, 5.0] * 30}
        for kind, source in LOOP.items():
            for parameters, expected_id in [
                ("(a, c,", "ignores-data"),
                ("(x, c,", "ignores-data"),
                ("(a, y,", "raises"),  # the global x is longer than the parameter y
            ]:
                report = check_source(
                    kind, source.replace("(x, y,", parameters), **data
                )
                self.assertEqual(report.mistakes, (expected_id,))
        constant_data = check.cost(
            lambda x, y, w, b: compute_cost((1, 2), (3, 5), w, b)
        )
        self.assertEqual(constant_data.mistakes, ("ignores-data",))

    def test_repeated_update_is_reported_as_a_different_cost(self):
        second_update = (
            "    return",
            "        w -= alpha*dw/m; b -= alpha*db/m\n    return",
        )
        report = check_source("descent", apply_edits(LOOP["descent"], second_update))
        self.assertEqual(report.mistakes, ("other-cost", "doubled"))

    def test_stub_gives_other_mistake(self):
        for stub in lambda x, y, w, b: 0, lambda *_: math.nan:
            report = check.cost(stub)
            self.assertEqual(
                (bool(report), report.mistakes), (False, ("other-mistake",))
            )


class TestSingleSteps(unittest.TestCase):
    LOOP_ONLY_IDS = "not-reset", "stale-gradient", "step-count"

    def check_edited_step(self, *edits):
        return check_source(
            "step", apply_edits(LOOP["descent"], *SINGLE_STEP_EDITS, *edits)
        )

    def test_each_mistake_that_needs_no_loop_gets_its_id(self):
        for mistake_id, edits in EDITS_BY_KIND["descent"].items():
            if mistake_id not in self.LOOP_ONLY_IDS:
                report = self.check_edited_step(*edits.loop)
                self.assertEqual(
                    (bool(report), report.mistakes),
                    (False, get_expected_ids(mistake_id)),
                )
                self.assertEqual(parse_expressions(report), {})

    def test_loop_mistakes_are_never_reported_for_a_step(self):
        doubled = "alpha *", "2 * alpha *"
        for edits in [
            [doubled, ("return w, b", "return b, w")],  # like two stale steps
            [("[0]", "[0, 1]")],
            [("[0]", "[0, 1]"), *EDITS_BY_KIND["descent"]["not-reset"].loop],
        ]:
            report = self.check_edited_step(*edits)
            self.assertEqual(
                (bool(report), report.mistakes), (False, ("other-mistake",))
            )
            self.assertNotIn("step", repr(report))

    def test_unknown_mistake_shows_its_expression(self):
        report = self.check_edited_step(("alpha * db / m", "alpha * b"))
        self.assertEqual(parse_expressions(report), {"b": "b - alpha*b"})
        self.assertIn(" b = b - alpha*(", repr(report))


class TestHints(unittest.TestCase):
    def assert_hint(self, mistake_id, phrase, kind, *edits):
        """Assert that edits give mistake_id, and that its hint names their cause."""
        report = check_source(kind, apply_edits(LOOP[kind], *edits))
        self.assertIn(mistake_id, report.mistakes)
        self.assertIn(phrase, repr(report))

    def test_hint_covers_other_causes_of_the_same_results(self):
        update_after_loop = (
            ("        w = w", "    w = w"),
            ("        b = b", "    b = b"),
        )
        update_not_stored = (
            ("w = w -", "p = w -"),
            ("b = b -", "q = b -"),
            ("return w, b", "return p, q"),
        )
        stale_index = ("total = 0", "total, k = 0, m - 1"), ("[i]", "[k]")
        whole_sum = "sum((w * p + b - q) ** 2 for p, q in zip(x, y))"
        for case in [
            (
                "extra-x",
                "dj_dw used for dj_db",
                "descent",
                ("alpha * db", "alpha * dw"),
            ),
            ("step-count", "stored inside the loop", "descent", *update_after_loop),
            ("step-count", "stored inside the loop", "descent", *update_not_stored),
            ("last-only", "+= outside the loop", "cost", ("    total +=", "total +=")),
            ("last-only", "index left over", "cost", *stale_index),
            ("no-mean", "on every pass", "cost", ("(f - y[i]) ** 2", whole_sum)),
            (
                "brackets",
                "error in parentheses",
                "cost",
                ("(f - y[i]) **", "y[i] - f **"),
            ),
            ("sign", "extra minus", "cost", ("return 1", "return -1")),
            ("sign", "extra minus", "gradient", ("return dw", "return -dw")),
        ]:
            with self.subTest(case):
                self.assert_hint(*case)

    def test_swapped_hint_names_both_causes(self):
        reversed_results = "return w, b", "return b, w"
        self.assert_hint(
            "swapped", "returned in the same order", "descent", reversed_results
        )
        exchanged = EDITS_BY_KIND["descent"]["swapped"].loop
        self.assert_hint("swapped", "w - alpha*dj_db", "descent", *exchanged)

    def test_mistake_in_a_separate_gradient_refers_to_check_gradient(self):
        def take_step(x, y, w, b, alpha, gradient_function):
            dj_dw, dj_db = gradient_function(x, y, w, b)
            return w - alpha * dj_dw, b - alpha * dj_db

        sources = [
            inject_mistakes(LOOP, "gradient", [i]) for i in EDITS_BY_KIND["gradient"]
        ]
        sources.append(
            apply_edits(LOOP["gradient"], ("w * x[i] + b", "w * (x[i] + b)"))
        )
        for source in sources:
            my_gradient = compile_function(source)
            my_descent = compile_function(TERSE["descent"])
            my_descent = partial(my_descent, gradient_function=my_gradient)
            report = check.descent(my_descent)
            if report.mistakes != ("raises",):  # squared errors overflow
                self.assertTrue(has_gradient_hint(report), source)
            my_step = partial(take_step, gradient_function=my_gradient)
            self.assertTrue(has_gradient_hint(check.step(my_step)), source)
            gradient_report = check.gradient(my_gradient)
            self.assertEqual(
                (bool(gradient_report), has_gradient_hint(gradient_report)),
                (False, False),
            )

    def test_mistake_outside_the_gradient_does_not_refer_to_check_gradient(self):
        for mistake_id in "no-alpha", "frozen", "not-simultaneous", "step-count":
            report = check_source(
                "descent", inject_mistakes(LOOP, "descent", [mistake_id])
            )
            self.assertFalse(has_gradient_hint(report))
        # This descent uses the gradient that check passes to it.
        report = check_source("descent", inject_mistakes(TERSE, "descent", ["sign"]))
        self.assertFalse(has_gradient_hint(report))

    def test_unknown_mistake_does_not_hide_one_in_the_other_output(self):
        edits = (" * x[i]\n", "\n"), ("db += (f - y[i])", "db += f + 3 * y[i]")
        report = check_source("gradient", apply_edits(LOOP["gradient"], *edits))
        self.assertEqual(report.mistakes, ("no-x",))
        self.assertEqual(parse_hint_subjects(report), ["dj_dw"])

    def test_reversed_results_give_swapped(self):
        source = apply_edits(LOOP["descent"], ("return w, b", "return b, w"))
        self.assertEqual(check_source("descent", source).mistakes, ("swapped",))

    def test_id_that_matches_only_the_first_step_from_zero_is_not_reported(self):
        edits = *ZERO_START_EDITS, ("(f - y[i]) * x", "y[i] - f * x")
        self.assertNotIn(
            "no-x",
            check_source("descent", apply_edits(LOOP["descent"], *edits)).mistakes,
        )


class TestHiddenMistakes(unittest.TestCase):
    def test_incorrect_default_callback_is_used(self):
        def compute_gradient_without_b(x, y, w, b):
            return compute_gradient(x, y, w, 0)

        user_function = partial(
            compile_function(TERSE["descent"]),
            gradient_function=compute_gradient_without_b,
        )
        self.assertEqual(check.descent(user_function).mistakes, ("no-b",))
        self.assertTrue(
            check.descent(partial(user_function, gradient_function=compute_gradient))
        )

    def test_lookup_of_an_example_by_value_is_incorrect(self):
        for kind, source in LOOP.items():
            for edit in ("y[i]", "y[x.index(x[i])]"), ("x[i]", "x[y.index(y[i])]"):
                report = check_source(kind, apply_edits(source, edit))
                self.assertEqual(report.mistakes, ("other-mistake",))

    def test_consumed_lists_give_changes_data(self):
        def user_function(x, y, w, b):
            m, total = len(x), 0
            while x:
                total += (y.pop() - b - w * x.pop()) ** 2
            return total / (2 * m)

        x, y = [1, 2], [3, 5]
        self.assertEqual(check.cost(user_function, x, y).mistakes, ("changes-data",))
        self.assertEqual((x, y), ([1, 2], [3, 5]))

    @unittest.skipUnless(np, "needs NumPy")
    def test_modified_array_gives_changes_data(self):
        def user_function(x, y, w, b):
            error = y
            error -= w * x + b
            return np.mean(error**2) / 2

        report = check.cost(user_function)
        self.assertEqual((bool(report), report.mistakes), (False, ("changes-data",)))

    @unittest.skipUnless(np, "needs NumPy")
    def test_integer_truncation_is_incorrect(self):
        def my_cost(x, y, w, b, like_y=False):
            f = np.zeros_like(y if like_y else x)
            for i in range(len(x)):
                f[i] = w * x[i] + b
            return np.mean((f - y) ** 2) / 2

        def my_descent(x, y, w, b, alpha, num_iters):
            theta = np.array([w, b])
            for _ in range(num_iters):
                dw, db = compute_gradient(x, y, *theta)
                theta[0], theta[1] = theta[0] - alpha * dw, theta[1] - alpha * db
            return theta

        like_y = partial(my_cost, like_y=True)
        for report in (
            check.cost(my_cost),
            check.cost(like_y),
            check.descent(my_descent),
        ):
            self.assertIn("On floats it is", repr(report))
            self.assertEqual(report.mistakes, ("other-mistake",))


def generate_mutants(source):
    """Yield source with one operator, name or constant changed."""
    tree = ast.parse(source)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for index, node in enumerate(ast.walk(tree)):
        match node:
            case ast.BinOp() | ast.AugAssign():
                field = "op"
                values = ast.Add(), ast.Sub(), ast.Mult(), ast.Div(), ast.FloorDiv()
            case ast.Name():
                field = "id"
                values = sorted(names - {node.id, "range"})
            case ast.Constant():
                field = "value"
                values = node.value + 1, node.value - 1, node.value + 0.001
            case _:
                continue
        for value in values:
            mutant = copy.deepcopy(tree)
            setattr(list(ast.walk(mutant))[index], field, value)
            yield ast.unparse(mutant)


class TestGeneratedMutants(unittest.TestCase):
    def test_verdict_agrees_with_a_direct_comparison(self):
        verdicts = []
        for kind, source in LOOP.items():
            expected = sample_outputs(kind, source)
            for mutant in generate_mutants(source):
                verdicts.append(bool(check_source(kind, mutant)))
                self.assertEqual(
                    verdicts[-1],
                    are_outputs_close(sample_outputs(kind, mutant), expected),
                    mutant,
                )
        self.assertGreater(verdicts.count(False), 700)
        self.assertGreater(verdicts.count(True), 20)
