"""The progress line, with a mock clock that advances at each call."""

import contextlib
import io
import itertools
import unittest
from functools import partial
from unittest import mock

from linreg import ConvergenceError, fit, gradient_descent
from tests.reference import X, Y

run_houses = partial(gradient_descent, X, Y, 0, 0, 0.01)


def capture_output(call, iteration_seconds):
    """Return call's stdout and stderr, if each iteration takes iteration_seconds."""
    clock = itertools.count(0, iteration_seconds).__next__
    with (
        mock.patch("linreg._training.progress.monotonic", clock),
        mock.patch("linreg._training.runner.CHUNK_WORK_BUDGET", 1),
        contextlib.redirect_stdout(io.StringIO()) as output,
        contextlib.redirect_stderr(output),
        contextlib.suppress(KeyboardInterrupt),
    ):
        call()
    return output.getvalue()


def render_terminal(output):
    """Return the lines that a terminal shows after it applies carriage returns."""
    lines = []
    for line in output.split("\n"):
        visible = ""
        for update in line.split("\r"):
            visible = update + visible[len(update) :]
        lines.append(visible.rstrip())
    return lines


class TestProgress(unittest.TestCase):
    def test_short_run_prints_nothing(self):
        self.assertEqual(capture_output(lambda: run_houses(19), 0.1), "")

    def test_line_shows_iteration_total_and_remaining_time(self):
        output = capture_output(lambda: run_houses(12), 0.5)
        self.assertEqual(output.split("\r")[1], "iteration 4 of 12, about 4 s left")
        self.assertEqual(render_terminal(output), [""])

    def test_total_is_known_without_num_iters(self):
        total = len(run_houses().J_history)
        self.assertIn(f" of {total:,}, ", capture_output(run_houses, 0.001))

    def test_long_remaining_time_is_in_minutes(self):
        self.assertIn("17 min left", capture_output(lambda: run_houses(1000), 1))

    def test_fit_shows_progress(self):
        self.assertRegex(capture_output(lambda: fit(X, Y), 9), r"about \d+ s left")

    def test_one_hour_run_prints_few_updates(self):
        output = capture_output(lambda: run_houses(36_000), 0.1)
        self.assertLess(output.count("\r"), 150)
        self.assertNotIn("\n", output)

    def test_print_every_disables_progress(self):
        call = partial(run_houses, 50, print_every=7)
        self.assertEqual(capture_output(call, 1), capture_output(call, 0))

    def test_overflow_erases_the_line(self):
        def run_until_overflow():
            with self.assertRaises(ConvergenceError):
                gradient_descent(X, Y, 0, 0, 0.8, 1000)
            print("next")

        output = capture_output(run_until_overflow, 1)
        self.assertEqual(render_terminal(output), ["next", ""])

    def test_keyboard_interrupt_erases_the_line(self):
        gradients = [(1.0, 1.0)] * 5 + [KeyboardInterrupt]
        with mock.patch("linreg.descent.compute_gradient", side_effect=gradients):
            output = capture_output(lambda: run_houses(50), 1)
        self.assertIn(" 5 of 50", output)
        self.assertNotIn(" 6 of 50", output)
        self.assertEqual(render_terminal(output), [""])
