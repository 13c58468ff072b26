"""Run everything that a reader is shown: docstrings, the README and the examples."""

import contextlib
import doctest
import inspect
import json
import os
import re
import runpy
import shutil
import tempfile
import unittest
import warnings
from pathlib import Path

from linreg import check, compute_cost, compute_gradient, gradient_descent
from linreg.check.mistakes import HINTS
from tests._training.summary_parser import Status
from tests.check.report_parser import parse_expressions
from tests.helpers import capture_stdout
from tests.optional_packages import pd

ROOT = Path(__file__).resolve().parent.parent
README = (ROOT / "README.md").read_text()
CHECK_PAGE = (ROOT / "linreg/check/README.md").read_text()
TOUR = (ROOT / "examples/tour.ipynb").read_bytes()


def get_source_without_docstring(function):
    return re.sub(r'(?s) *""".*"""\n', "", inspect.getsource(function))


def run_tour(edit=lambda code: code):
    """Run each code cell after applying edit to it, and return the globals."""
    namespace = {}
    for cell in json.loads(TOUR)["cells"]:
        if cell["cell_type"] == "code":
            exec(edit("".join(cell["source"])), namespace)
    return namespace


def parse_statuses(text):
    """Return the status of each summary in text."""
    pattern = "|".join(status.value for status in Status)
    return list(map(Status, re.findall(f"(?m)^(?:{pattern})", text)))


def load_tests(loader, tests, pattern):
    # Search the files, as pkgutil can skip a directory silently.
    for path in sorted(ROOT.glob("linreg/**/[a-z]*.py")):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        tests.addTests(doctest.DocTestSuite(name))
    return tests


class TestExamples(unittest.TestCase):
    def setUp(self):
        """Change to an empty directory, as the examples save figures."""
        directory = self.enterContext(tempfile.TemporaryDirectory())
        self.enterContext(contextlib.chdir(directory))

    def assert_prints(self, name, *phrases):
        with warnings.catch_warnings():
            text = capture_stdout(runpy.run_path, str(ROOT / "examples" / f"{name}.py"))
        self.assertTrue(text.isascii())
        for phrase in [*phrases, *os.listdir()]:
            self.assertIn(phrase, text)
        return text

    def test_house_prices_prints_the_fit_and_saves_the_readme_figures(self):
        # After step 1 the errors are 289.5 and 483, so J is 79,274.8.
        phrases = "199.9929*x + 100.0116", "from 79,275 after iteration 1", "$340,003"
        self.assert_prints("house_prices", *phrases)
        for name in "step.svg", "descent.svg":
            self.assertEqual(
                Path(name).read_text(),
                (ROOT / "examples" / name).read_text(),
                "The README's figure is out of date. Run .ci/refresh.py.",
            )

    def test_chain_rule_by_hand_prints_three_equal_gradients(self):
        self.assert_prints(
            "chain_rule_by_hand",
            "the loop:           (-635.0, -390.5)",
            "the chain rule:     (-635.0, -390.5)",
            "finite differences: (-635.0, -390.5)",
        )

    def test_learning_rate_prints_each_status(self):
        text = self.assert_prints("learning_rate", "0.58359", "= 85000", "= 107529.25")
        self.assertEqual(
            parse_statuses(text),
            [
                Status.NOT_CONVERGED,
                Status.CONVERGED,
                Status.NOT_CONVERGED,
                Status.DIVERGING,
            ],
        )
        self.assertEqual(len(os.listdir()), 5)

    def test_feature_scaling_converges_only_after_scaling(self):
        # Exactly, the slope is 133/42.
        text = self.assert_prints(
            "feature_scaling",
            "so this stopping rule fires",
            "w / sigma = 3.166",
            "2025 then gives 59 members",
            "predicts 59 members",
            ": f(x) = 3.166666",
        )
        self.assertEqual(
            parse_statuses(text),
            [Status.NOT_CONVERGED, Status.NEARLY_CONVERGED, Status.CONVERGED],
        )

    def test_check_your_code_passes_after_its_repairs(self):
        ids = "times-m", "last-only", "not-simultaneous"
        self.assert_prints(
            "check_your_code", *(HINTS[mistake_id] for mistake_id in ids)
        )

        source = (ROOT / "examples" / "check_your_code.py").read_text()
        source = source.replace("2 * m", "(2 * m)").replace("dj_dw = e", "dj_dw += e")
        source = re.sub(r"(alpha \* dj_dw\n).*\n", r"\1", source)
        output = capture_stdout(exec, source, {})
        self.assertEqual(len(re.findall(r"(?m)^\w+ is correct\.$", output)), 3)

    def test_tour_runs_and_its_exercise_is_incorrect(self):
        self.assertLess(len(TOUR), 600_000)
        namespace = run_tour()
        self.assertTrue(namespace["check"].cost(namespace["compute_cost"]))
        self.assertTrue(namespace["check"].gradient(namespace["compute_gradient"]))
        self.assertAlmostEqual(namespace["run"].w, 199.9929, places=4)
        report = namespace["check"].gradient(namespace["my_gradient"])
        self.assertFalse(report)
        self.assertStartsWith(parse_expressions(report)["dj_dw"], "((w*(x[0] + b)")

    def test_tour_experiment_increases_the_cost_at_every_iteration(self):
        namespace = run_tour()
        x, y = namespace["x"], namespace["y"]
        costs = [compute_cost(x, y, w, b) for w, b in namespace["flipped_history"]]
        self.assertEqual(costs, sorted(set(costs)))

    def test_tour_edit_affects_only_the_pasted_descent(self):
        namespace = run_tour(lambda code: code.replace("dj_db / m  #", "0  #"))
        # With b held at 0, the best w is (1*300 + 2*500) / (1 + 4).
        self.assertAlmostEqual(namespace["w"], 260)
        self.assertEqual(namespace["b"], 0)
        self.assertAlmostEqual(namespace["run"].b, 100.0116, places=4)

    def test_loops_in_the_docs_equal_the_lessons(self):
        self.assertIn(
            f"```python\n{get_source_without_docstring(compute_gradient)}```", README
        )
        cells = ["".join(cell["source"]) for cell in json.loads(TOUR)["cells"]]
        for function in compute_cost, compute_gradient, gradient_descent:
            body = get_source_without_docstring(function).split(":\n", 1)[1]
            self.assertEqual(sum(body in cell for cell in cells), 1)

    def test_documented_assert_shows_the_hints(self):
        [code] = re.findall(r"(?s)```python\n(report = .*?)```", CHECK_PAGE)
        namespace = {"check": check, "my_cost": lambda *args: -compute_cost(*args)}
        with self.assertRaisesRegex(AssertionError, re.escape(HINTS["sign"])):
            exec(code, namespace)

    def assert_doctests_pass(self, page):
        # A blank line in place of each fence ends the expected output above it.
        text = page.replace("```", "\n")
        # The output of by_hand has a blank line on each side of its table.
        text = re.sub(r"\n\n(?= +i  x|\(2\) J)", "\n<BLANKLINE>\n", text)
        test = doctest.DocTestParser().get_doctest(text, {}, "README", "README.md", 0)
        failed, attempted = doctest.DocTestRunner(verbose=False).run(test)
        self.assertEqual(failed, 0)
        self.assertGreater(attempted, 0)

    def test_readme_examples_pass(self):
        shutil.copytree(ROOT / "examples", "examples")
        self.assert_doctests_pass(README)

    def test_csv_example_reads_a_readers_own_file_and_does_not_modify_it(self):
        [example] = re.findall(r"(?s)```pycon\n(>>> import csv.*?)```", README)
        code = re.sub(
            r"\w*/?\w+\.csv", "own.csv", doctest.script_from_examples(example)
        )
        for text in (
            "size,price\n3,40\n4,\n5,60.5\n",
            "\ufeffprice, size\r\n40, 3\r\n50, \r\n60.5, 5\r\n\r\n",
        ):
            Path("own.csv").write_bytes(text.encode())
            namespace = {}
            exec(code, namespace)
            self.assertEqual((namespace["x"], namespace["y"]), ([3, 5], [40, 60.5]))
            self.assertEqual(Path("own.csv").read_bytes(), text.encode())

    @unittest.skipUnless(pd, "needs pandas")
    def test_check_page_examples_pass(self):
        self.assert_doctests_pass(CHECK_PAGE)
