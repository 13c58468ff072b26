"""Parameter binding, and the error for an unsupported signature."""

import math
import re
import unittest
from functools import partial, wraps
from pathlib import Path

import linreg
from linreg import check, compute_cost, compute_gradient
from tests.check.report_parser import parse_expressions, parse_hint_subjects
from tests.check.templates import (
    LOOP,
    TERSE,
    apply_edits,
    check_source,
    compile_function,
)
from tests.optional_packages import np

DESCENT_TEMPLATE = """
def user_function({parameters}):
    W, B = {start}
    last = math.inf
    for i in range({count}):
        dw = sum((W * p + B - q) * p for p, q in zip(x, y)) / len(x)
        db = sum(W * p + B - q for p, q in zip(x, y)) / len(x)
        W, B = W - {factor} * lr * dw, B - {factor} * lr * db
        {statement}
    return {outputs}
"""
PRINT_EVERY_TENTH = "if i % (epochs // 10) == 0: print(f'{W:.2f}', round(B, 2))"

ANNOTATED_SOURCE = """
def user_function(
    x: np.ndarray, y: calls.append(1), w=0, *, b: "int" | None = 0
) -> List[float]:
    return compute_cost(x, y, w, b)

class Model:
    def __call__(self, x: np.ndarray, y: calls.append(1), w, b):
        return user_function(x, y, w, b=b)

@wraps(user_function)
def decorated(*args, **kwargs):
    return user_function(*args, **kwargs)
"""


def make_descent(
    parameters, start, outputs="W, B", count="epochs", statement="pass", factor=1
):
    """Return DESCENT_TEMPLATE as a function, with each step multiplied by factor."""
    source = DESCENT_TEMPLATE.format_map(locals())
    return compile_function(source, math=math, cost=compute_cost)


class TestParameterBinding(unittest.TestCase):
    def test_cost_parameters_are_bound_by_name_or_position(self):
        for parameters, arguments in [
            ("X, y, theta0, theta1", "X, y, theta1, theta0"),
            ("m, b, xs, ys", "xs, ys, m, b"),
            ("c_init, m_init, data_y, data_x", "data_x, data_y, m_init, c_init"),
            ("y_true, x, y_intercept, slope", "x, y_true, slope, y_intercept"),
            ("height, weight, m, c", "height, weight, m, c"),
            ("x, y, a, b", "x, y, a, b"),
            ("x, y, a, b", "x, y, b, a"),
            ("alpha, beta, x, y", "x, y, beta, alpha"),
            ("w, b, /, X, *, y, verbose=False, **more", "X, y, w, b"),
            ("x, y, k=0, d=0, digits=3", "x, y, k, d"),
            ("*args", "*args"),
            ("xs, ys, slope, y_int", "xs, ys, slope, y_int"),
            ("xs, ys, slope, y_cut", "xs, ys, slope, y_cut"),
            ("y_int, slope, x_data, y_data", "x_data, y_data, slope, y_int"),
            ("height, weight, m_now, b_now", "height, weight, m_now, b_now"),
            ("x, y, coef, intercept", "x, y, coef, intercept"),
            ("x, y, intercept, b", "x, y, b, intercept"),
            ("x, y, a_now, b_now", "x, y, b_now, a_now"),
            ("x, y, p, q, weights=None", "x, y, p, q"),
        ]:
            with self.subTest(parameters):
                user_function = eval(f"lambda {parameters}: compute_cost({arguments})")
                self.assertTrue(check.cost(user_function))

    def test_annotations_are_never_evaluated(self):
        namespace = {"calls": [], "compute_cost": compute_cost, "wraps": wraps}
        exec(ANNOTATED_SOURCE, namespace)
        user_function = namespace["user_function"]
        model = namespace["Model"]()
        for function in (
            user_function,
            partial(user_function, b=1),
            namespace["decorated"],
            model,
            model.__call__,
        ):
            self.assertEqual(check.cost(function).mistakes, ())
        self.assertEqual(namespace["calls"], [])

    def test_recognized_name_used_in_the_other_role_is_incorrect(self):
        for w, b in ("coef", "intercept"), ("p", "intercept"), ("k", "b"), ("m", "q"):
            user_function = eval(f"lambda x, y, {w}, {b}: compute_cost(x, y, {b}, {w})")
            self.assertEqual(check.cost(user_function).mistakes, ("other-mistake",))

    def test_optional_parameter_keeps_its_default_if_no_role_is_free(self):
        for option in "print_iter=100", "decay_rate=0", "weight_decay=0", "momentum=0":
            assertion = f"assert {option.replace('=', ' == ')}"
            for parameters, start, count in [
                ("x, y, w, b, lr, iterations_total", "w, b", "iterations_total"),
                ("x, y, w, b, lr=0.1, n=100", "w, b", "n"),
                ("x, y, w, b, lr, n", "w, b", "n"),
                ("x, y, lr, n", "0, 0", "n"),
                ("x, y, w, b, lr", "w, b", "1"),
            ]:
                with self.subTest(parameters, option=option):
                    user_function = make_descent(
                        f"{parameters}, {option}",
                        start,
                        count=count,
                        statement=assertion,
                    )
                    check_function = check.step if count == "1" else check.descent
                    self.assertTrue(check_function(user_function))

    def test_required_parameter_has_priority_over_an_optional_name_match(self):
        def user_function(x, y, w, b, a, n, decay_rate=0, log_steps=5):
            return linreg.gradient_descent(x, y, w, b, a / (1 + decay_rate), n)

        self.assertTrue(check.descent(user_function))

    def test_optional_parameter_with_a_role_is_tested(self):
        ignores_start = make_descent("x, y, lr, epochs, w_init=0, b_init=0", "0, 0")
        subjects = parse_hint_subjects(check.descent(ignores_start))
        self.assertEqual(subjects, ["w_init and b_init"])
        stops_early = make_descent(
            "x, y, w, b, lr, epochs=1", "w, b", statement="break"
        )
        self.assertEqual(check.descent(stops_early).mistakes, ("step-count",))
        self.assertTrue(check.descent(make_descent("x, y, w, b, lr, epochs=0", "w, b")))

    def test_result_order_follows_the_parameter_order(self):
        def user_function(theta0, theta1, x, y):
            return compute_gradient(x, y, theta1, theta0)[::-1]

        self.assertTrue(check.gradient(user_function))
        report = check.gradient(lambda b, m, x, y: compute_gradient(x, y, m, b))
        self.assertEqual(report.mistakes, ("swapped",))

    def test_each_descent_signature_passes_under_each_convention(self):
        stopping_rule = "if last - (last := cost(x, y, W, B)) < 1e-3: break"
        for factor, ids in [
            (1, ()),
            (2, ("other-cost", "doubled")),
            ("len(x)", ("other-cost", "no-mean")),
            ("2 * len(x)", ("other-cost", "no-mean", "doubled")),
        ]:
            for case in [
                ("x, y, m, c, epochs, lr", "m, c"),
                ("x, y, lr, epochs", "0, 0"),
                ("x, y, lr, epochs", "0, 0", "B, W, [1, 2]"),
                ("x, y, lr=0.1, epochs=9, tol=1e-9, loud=False", "0, 0"),
                ("x, y, m, b, lr", "m, b", "W, B", "1"),
                ("x, y, w, b, lr, epochs", "w, b", "W, B", "epochs", stopping_rule),
                ("x, y, lr, epochs", "0, 0", "W, B", "epochs", stopping_rule),
                ("x, y, w, b, lr, epochs", "w, b", "W, B", "epochs", PRINT_EVERY_TENTH),
            ]:
                with self.subTest(case, factor=factor):
                    check_function = (
                        check.descent if "epochs" in case[0] else check.step
                    )
                    report = check_function(make_descent(*case, factor=factor))
                    self.assertEqual((bool(report), report.mistakes), (not ids, ids))

    def test_printing_every_tenth_iteration_does_not_hide_a_mistake(self):
        make_printing_descent = partial(
            make_descent, "x, y, w, b, lr, epochs", "w, b", statement=PRINT_EVERY_TENTH
        )
        report = check.descent(make_printing_descent(factor=-1))
        self.assertEqual(report.mistakes, ("sign",))
        report = check.descent(make_printing_descent(factor=1.3))
        self.assertEqual(list(parse_expressions(report)), ["w", "b"])


class TestCallbacks(unittest.TestCase):
    def test_callbacks_are_passed_at_any_position(self):
        body = TERSE["descent"].split("\n", 2)[2]
        for parameters in [
            "xs, ys, w, b, rate, n, cost_function, gradient_function",
            "gradient_function, xs, ys, w, b, rate, n, *, cost_function",
            "xs, ys, w, b, rate, n, loud=0, cost_function=None, gradient_function=None",
        ]:
            self.assertTrue(
                check_source("descent", f"def user_function({parameters}):\n{body}")
            )

    def test_failing_report_states_only_a_gradient_that_check_passed(self):
        pattern = "gradient as gradient_function.*dj_dw, dj_db"
        swapped = apply_edits(TERSE["descent"], ("g, h = grad", "h, g = grad"))
        raising = apply_edits(TERSE["descent"], ("g, h = grad", "g, h, k = grad"))
        for source in swapped, raising:
            self.assertRegex(repr(check_source("descent", source)), pattern)
        user_function = partial(
            compile_function(swapped), gradient_function=compute_gradient
        )
        self.assertNotRegex(repr(check.descent(user_function)), pattern)


class TestUnsupportedSignatures(unittest.TestCase):
    def get_error(self, kind, function):
        with self.assertRaises(TypeError) as caught:
            getattr(check, kind)(function)
        return str(caught.exception)

    def test_error_lists_the_functions_parameters(self):
        for kind, parameters in [
            ("cost", "X, y, theta"),
            ("cost", "y, y_pred"),
            ("cost", "b, m, points"),
            ("cost", "x, y, w, b, m"),
            ("gradient", "x, y, y_pred, n"),
            ("step", "X, y, theta, alpha"),
            ("step", "X, y, theta, alpha, iterations"),
            ("descent", "X, y, theta, alpha, iterations"),
            ("descent", "X, y, theta, alpha"),
            ("descent", "x, y, w, b, alpha, tol"),
        ]:
            error = self.get_error(kind, eval(f"lambda {parameters}: 0"))
            self.assertEndsWith(error.splitlines()[0], f", got ({parameters}).")
            self.assertNotIn(" return", error)
            lacks_num_iters = kind == "descent" and "iterations" not in parameters
            self.assertEqual("no num_iters" in error, lacks_num_iters)

    def test_unsupported_word_must_start_a_word_of_the_name(self):
        template = "lambda {0}, y, w, b: compute_cost({0}, y, w, b)"
        for name in "footprint sprint_time stolen_bases chat_count predictor".split():
            self.assertTrue(check.cost(eval(template.format(name))), name)
        for name in "y_pred ypred yhat Y_hat tol rtol max_tol print_every eps".split():
            self.assertIn(name, self.get_error("cost", eval(template.format(name))))

    def test_error_names_the_function(self):
        def point_cost(points, w, b):
            return 0

        class PointCost:
            def __call__(self, points, w, b):
                return 0

        for function, name in [
            (point_cost, "point_cost"),
            (partial(point_cost, b=0), "point_cost"),
            (PointCost(), "PointCost"),
        ]:
            self.assertStartsWith(
                self.get_error("cost", function),
                f"{name} must take (x, y, w, b), got (points, w, b).\n",
            )

    def test_non_callable_and_builtin_are_rejected(self):
        self.assertEqual(
            self.get_error("cost", 2376.5),
            "function must be callable, got float 2376.5. "
            "Pass my_cost, not my_cost(...)",
        )
        self.assertIn("must have a signature, got max", self.get_error("cost", max))

    def test_error_cites_the_page_with_each_adapter(self):
        error = self.get_error("descent", lambda X, y, theta, alpha, num_iters: theta)
        page = Path(linreg.__file__).parent.parent / re.search(r"\S+\.md", error)[0]
        for error_text, page_text in [
            ("a theta vector", "### A theta vector"),
            ("a DataFrame", "### A DataFrame of points"),
            ("an array of points", "points[i, 0]"),
        ]:
            self.assertIn(error_text, error)
            self.assertIn(page_text, page.read_text())

    def test_step_with_num_iters_is_referred_to_check_descent(self):
        error = self.get_error("step", compile_function(LOOP["descent"]))
        self.assertIn("to check.descent", error)

    def test_each_signature_in_the_error_passes(self):
        error = self.get_error("descent", lambda points: 0)
        signatures = re.findall(r"(?:take|or) \((x, .*?)\)", error)
        self.assertEqual(len(set(signatures)), 2)
        namespace = {"run": linreg.gradient_descent, "w": 0, "b": 0}
        for parameters in signatures:
            source = f"lambda {parameters}: run(x, y, w, b, alpha, num_iters)"
            self.assertTrue(check.descent(eval(source, namespace)))

    def test_adapter_in_the_error_passes(self):
        edits = ("(x, y,", "(points,"), ("    m = ", "    x, y = zip(*points); m = ")
        for kind, source in LOOP.items():
            f = compile_function(apply_edits(source, *edits))
            adapter = eval(self.get_error(kind, f).splitlines()[-1], {"f": f})
            self.assertTrue(getattr(check, kind)(adapter))

    @unittest.skipUnless(np, "needs NumPy")
    def test_lambda_adapts_an_array_of_points(self):
        def user_function(b, m, points, rate):
            dm, db = compute_gradient(points[:, 0], points[:, 1], m, b)
            return [b - rate * db, m - rate * dm]

        self.assertIn(
            "lambda x, y, w, b, alpha:", self.get_error("step", user_function)
        )
        self.assertTrue(
            check.step(
                lambda x, y, b, m, lr: user_function(b, m, np.column_stack([x, y]), lr)
            )
        )

    def test_descent_with_a_fixed_iteration_count_is_rejected(self):
        user_function = make_descent("x, y, w, b, lr", "w, b", count="1000")
        self.assertIn("no num_iters", self.get_error("descent", user_function))
