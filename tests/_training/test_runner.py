import math
import unittest
import warnings

from linreg import ConvergenceError, gradient_descent
from tests._training.summary_parser import Cause, Status, parse_summary, summarize_run
from tests.helpers import capture_stdout
from tests.reference import X, Y


def capture_rows(**options):
    """Return the lines that a run prints, each with single spaces."""
    stdout = capture_stdout(gradient_descent, X, Y, 0, 0, 0.01, **options)
    return [" ".join(line.split()) for line in stdout.splitlines()]


class TestPrintEvery(unittest.TestCase):
    def test_nothing_is_printed_by_default(self):
        self.assertEqual(capture_rows(num_iters=100), [])

    def test_every_kth_iteration_is_printed(self):
        rows = capture_rows(num_iters=50_001, print_every=10_000)
        iterations = [int(row.split()[1]) for row in rows]
        self.assertEqual(iterations, [*range(10_000, 50_001, 10_000)])

    def test_row_has_the_gradient_before_and_the_parameters_after_the_update(self):
        self.assertEqual(
            capture_rows(num_iters=2, print_every=1),
            [
                "iteration 1 cost 79274.8 dj_dw -650 dj_db -400 w 6.5 b 4",
                "iteration 2 cost 73935.3 dj_dw -627.75 dj_db -386.25 "
                "w 12.7775 b 7.8625",
            ],
        )


class TestUnstableAlpha(unittest.TestCase):
    def test_run_warns_once_at_the_callers_line(self):
        with warnings.catch_warnings(record=True, action="always") as caught:
            run = gradient_descent(X, Y, 0, 0, 0.8, 10)
        self.assertEqual(f"{run.cost:.2e}", "5.60e+09")
        self.assertEqual([warning.filename for warning in caught], [__file__])
        summary = parse_summary(caught[0].message)
        self.assertEqual((summary.max_alpha, summary.recommends_fit), (0.583, True))

    def test_overflow_raises_with_alpha_as_the_cause(self):
        for x, alpha in (X, 0.8), (X, 1e50), ([1e50, -1e50], 1e50), ([0, 0], 3):
            summary = summarize_run(x, Y, 0, 0, alpha, 10_000)
            self.assertIs(summary.status, Status.OVERFLOWED)
            self.assertIn(Cause.ALPHA_TOO_LARGE, summary.causes)
            self.assertLess(summary.max_alpha, alpha)

    def test_overflow_error_gives_max_alpha(self):
        # H is [[2.5, 1.5], [1.5, 1]], so the limit is 4 / (3.5 + √11.25) = 0.58359.
        self.assertEqual(summarize_run(X, Y, 0, 0, 0.8, 1000).max_alpha, 0.583)

    def test_overflow_error_gives_the_first_infinite_iteration(self):
        with self.assertWarns(RuntimeWarning):
            self.assertTrue(math.isfinite(gradient_descent(X, Y, 0, 0, 0.8, 628).cost))
        with self.assertRaisesRegex(ConvergenceError, r"at \w+ 629\."):
            gradient_descent(X, Y, 0, 0, 0.8, 1000)


class TestIterationLimit(unittest.TestCase):
    def test_num_iters_accepts_the_maximum(self):
        run = gradient_descent([1], [1], 0, 0, 1e-9, 1_000_000)
        self.assertEqual(len(run.J_history), 1_000_000)

    def test_run_just_within_the_maximum_is_not_rejected(self):
        run = gradient_descent([-1, 1], [-1, 1], 0, 0, 2.31e-5)
        expected = math.log(1e-10) / math.log(1 - 2.31e-5)  # 996,779
        self.assertAlmostEqual(len(run.J_history), expected, delta=1000)
