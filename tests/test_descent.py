import inspect
import random
import re
import unittest

from linreg import chain_rule, cost, descent, gradient, gradient_descent
from tests.reference import X, Y, compute_exact_cost, generate_data

LESSONS = cost.compute_cost, gradient.compute_gradient, descent.gradient_descent


def execute_source(*objects):
    """Run the source of objects as an empty notebook cell would, and return globals."""
    namespace = {"__name__": "__main__"}
    for module_or_function in objects:
        exec(inspect.getsource(module_or_function), namespace)
    return namespace


class TestGradientDescent(unittest.TestCase):
    def test_result_matches_the_course_values(self):
        w, b, J_history, p_history = gradient_descent(X, Y, 0, 0, 0.01, 10_000)
        self.assertEqual((round(w, 4), round(b, 4)), (199.9929, 100.0116))
        self.assertEqual((len(J_history), len(p_history)), (10_000, 10_000))
        self.assertEqual(p_history[0], (6.5, 4.0))  # b is 3.9025 if w is updated first
        self.assertEqual(J_history[0], (289.5**2 + 483**2) / 4)

    def test_history_is_recorded_after_each_update(self):
        run = gradient_descent(X, Y, 3, 5, 0.1, 20)
        self.assertEqual((run.start, run.alpha), ((3, 5), 0.1))
        self.assertEqual(run.p_history[-1], (run.w, run.b))
        self.assertEqual(run.J_history[-1], run.cost)
        for J, (w, b) in zip(run.J_history, run.p_history, strict=True):
            self.assertAlmostEqual(J, compute_exact_cost(X, Y, w, b))

    def test_zero_iterations_return_the_start(self):
        run = gradient_descent(X, Y, 0, 0, 0.01, 0)
        self.assertEqual((*run, run.cost), (0, 0, [], [], 85_000))
        run = gradient_descent(X, Y, 100, 50, 0.01, 0)  # the errors are -150 and -250
        self.assertEqual((*run, run.cost), (100, 50, [], [], 21_250))

    def test_start_at_the_minimum_still_runs_num_iters(self):
        self.assertEqual(gradient_descent(X, Y, 200, 100, 0.1, 7).J_history, [0] * 7)


class TestPastedLessons(unittest.TestCase):
    def test_pasted_functions_equal_the_library_exactly(self):
        x, y = generate_data(random.Random(2), 300)
        pasted = execute_source(*LESSONS)["gradient_descent"]
        arguments = x, y, 3.0, 5.0, 0.001, 1500  # the library runs several chunks
        self.assertEqual(pasted(*arguments), tuple(gradient_descent(*arguments)))

    def test_pasted_descent_uses_a_redefined_gradient(self):
        namespace = execute_source(*LESSONS)
        exec("def compute_gradient(x, y, w, b): return 2, -4", namespace)
        w, b, _, _ = namespace["gradient_descent"](X, Y, 0, 0, 0.5, 3)
        self.assertEqual((w, b), (-3, 6))

    def test_each_pasted_file_runs(self):
        worksheet = repr(chain_rule.derive(2, 7, 1, 1))
        for module, call, expected in [
            (cost, "compute_cost([1], [4], 0, 0)", 8),
            (gradient, "compute_gradient([2], [4], 0, 0)", (-8, -4)),
            (descent, "gradient_descent([2], [4], 0, 0, 1, 1)[:2]", (8, 4)),
            (chain_rule, "repr(derive(2, 7, 1, 1))", worksheet),
        ]:
            self.assertEqual(eval(call, execute_source(module)), expected)

    def test_descent_file_without_imports_uses_existing_functions(self):
        namespace = {
            "compute_cost": lambda x, y, w, b: "custom",
            "compute_gradient": lambda x, y, w, b: (2, -4),
        }
        exec(re.sub("(?m)^from .*", "", inspect.getsource(descent)), namespace)
        w, b, J_history, _ = namespace["gradient_descent"](X, Y, 0, 0, 0.5, 1)
        self.assertEqual((w, b, J_history), (-1, 2, ["custom"]))
