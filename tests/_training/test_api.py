import ast
import inspect
import pickle
import unittest
from unittest import mock

import linreg
from tests.reference import X, Y

MODULE_BY_FUNCTION_NAME = {
    "compute_cost": linreg.cost,
    "compute_gradient": linreg.gradient,
    "gradient_descent": linreg.descent,
}


class TestPublicWrappers(unittest.TestCase):
    def test_wrapper_exposes_the_lessons_source_and_formula(self):
        for name, module in MODULE_BY_FUNCTION_NAME.items():
            wrapper, lesson = getattr(linreg, name), getattr(module, name)
            self.assertEqual(inspect.getsource(wrapper), inspect.getsource(lesson))
            self.assertRegex(wrapper.__doc__, r"\([235]\)")
            self.assertIs(pickle.loads(pickle.dumps(wrapper)), wrapper)

    def test_wrapper_has_a_static_docstring_for_editors(self):
        tree = ast.parse(inspect.getsource(linreg._training.api))
        nodes = {getattr(node, "name", None): node for node in tree.body}
        for name in MODULE_BY_FUNCTION_NAME:
            self.assertIn(ast.get_docstring(nodes[name]), getattr(linreg, name).__doc__)

    def test_docstring_marks_where_the_lessons_part_starts(self):
        wrapper_part, lesson_part = linreg.gradient_descent.__doc__.split(
            "The rest describes that loop:\n\n"
        )
        self.assertIn("print_every", wrapper_part)
        self.assertEqual(lesson_part, inspect.getdoc(linreg.descent.gradient_descent))

    def test_wrapper_keeps_its_own_signature(self):
        parameters = inspect.signature(linreg.gradient_descent).parameters
        self.assertEqual(list(parameters)[-2:], ["num_iters", "print_every"])

    def test_signature_shows_type_aliases_by_name(self):
        self.assertEqual(
            str(inspect.signature(linreg.compute_cost)),
            "(x: Numbers, y: Numbers, w: float, b: float) -> float",
        )

    def test_every_iteration_calls_the_lessons_gradient(self):
        original = linreg.descent.compute_gradient
        for call in (
            lambda: linreg.gradient_descent(X, Y, 0, 0, 0.5, 40),
            lambda: linreg.gradient_descent(X, Y, 0, 0, 0.5),
            lambda: linreg.fit(X, Y),
        ):
            with mock.patch("linreg.descent.compute_gradient", wraps=original) as spy:
                self.assertEqual(len(call().J_history), spy.call_count)

    def test_diverged_parameter_error_gives_both_causes(self):
        with self.assertRaisesRegex(ValueError, "^w .*alpha is too large.* sign"):
            linreg.compute_gradient(X, Y, 1e60, 0)
