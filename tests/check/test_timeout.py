"""Exceptions, infinite loops, console access and threads in checked code."""

import builtins
import io
import os
import runpy
import subprocess
import sys
import tempfile
import threading
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import make_dataclass
from functools import partial
from pathlib import Path
from unittest import mock

import linreg
from linreg import check, compute_cost
from tests.check.report_parser import is_timeout
from tests.check.templates import (
    LOOP,
    TERSE,
    apply_edits,
    check_source,
    compile_function,
    patch_fast_clock,
)
from tests.helpers import capture_stdout
from tests.optional_packages import pd

# Checks a function that makes the call, then makes the same call outside the check.
INTERACTIVE_SCRIPT = """
import pdb
from pdb import set_trace
from linreg import check

def my_cost(x, y, w, b):
    {call}
    return 0

report = check.cost(my_cost)
print(report.mistakes, report)
value = 21
print({call})
pass
"""


# Creates the root logger's handler during a check, and logs again after it.
LOGGING_SCRIPT = """
import logging
from linreg import check, compute_cost

def my_cost(x, y, w, b):
    logging.warning("during")
    return compute_cost(x, y, w, b)

assert check.cost(my_cost)
logging.warning("after")
"""


def load_function(directory, source):
    """Write source to homework.py in directory, and return its user_function."""
    path = Path(directory, "homework.py")
    path.write_text(source)
    return runpy.run_path(str(path))["user_function"]


class TestExceptions(unittest.TestCase):
    def test_report_quotes_the_last_line_of_user_code(self):
        def call_library(x):
            return linreg.standardize(x[:1])

        def user_function(x, y, w, b):
            return x[len(x)]

        report = check.cost(lambda x, y, w, b: call_library(x))
        self.assertEqual(report.mistakes, ("raises",))
        self.assertRegex(repr(report), r"ValueError: x is constant.*\n.*standardize\(x")
        self.assertRegex(
            repr(check.cost(user_function)), r"IndexError.*\n.*return x\[len\(x\)\]"
        )

    def test_report_skips_frozen_standard_library_frames(self):
        def user_function(x, y, w, b):
            return os.path.join(x)

        self.assertRegex(
            repr(check.cost(user_function)), r"TypeError.*\n +in user_function, line"
        )

    @unittest.skipUnless(pd, "needs pandas")
    def test_report_skips_package_and_cython_frames(self):
        for call in lambda: pd.Series([1], index=[9])[0], lambda: pd.Timedelta("x"):

            def user_function(x, y, w, b, call=call):
                return call()

            self.assertRegex(
                repr(check.cost(user_function)), r"\n +in <lambda>, line \d+: for"
            )

    def test_report_quotes_the_current_source_of_an_edited_file(self):
        directory = self.enterContext(tempfile.TemporaryDirectory())
        for line in "return totl", "return total_cost":
            user_function = load_function(
                directory, f"def user_function(x, y, w, b):\n    {line}\n"
            )
            self.assertRegex(repr(check.cost(user_function)), f"line 2: {line}$")

    def test_system_exit_is_reported(self):
        self.assertEqual(check.cost(lambda *_: sys.exit()).mistakes, ("raises",))

    def test_keyboard_interrupt_propagates_and_restores_stdout(self):
        stdout = sys.stdout
        with self.assertRaises(KeyboardInterrupt):
            check_source(
                "cost", "def user_function(x, y, w, b): raise KeyboardInterrupt"
            )
        self.assertIs(sys.stdout, stdout)


class TestConsole(unittest.TestCase):
    def test_output_is_discarded(self):
        source = apply_edits(LOOP["cost"], ("total = 0", "total = 0; print(m)"))
        self.assertEqual(capture_stdout(check_source, "cost", source), "")

    def test_stdin_is_not_read(self):
        with mock.patch("sys.stdin", io.StringIO("3\n")) as stdin:
            report = check.cost(lambda x, y, w, b: float(sys.stdin.readline()))
            self.assertEqual(report.mistakes, ("raises",))
            self.assertIs(sys.stdin, stdin)
            self.assertEqual(stdin.read(), "3\n")

    def test_input_replaced_by_a_notebook_is_not_called(self):
        with mock.patch("builtins.input") as notebook_input:
            report = check.cost(lambda x, y, w, b: float(input("w? ")))
            self.assertIs(builtins.input, notebook_input)
        notebook_input.assert_not_called()
        self.assertEqual(report.mistakes, ("raises",))

    def test_interactive_calls_raise_during_a_check_and_work_after_it(self):
        for call, name, expected in [
            ("input()", "input", "p 2 * value"),
            ("breakpoint()", "breakpoint", "(Pdb) 42"),
            ("pdb.set_trace()", "pdb.set_trace", "(Pdb) 42"),
            ("set_trace()", "pdb.set_trace", "(Pdb) 42"),
        ]:
            with self.subTest(call):
                command = (
                    sys.executable,
                    "-E",
                    "-c",
                    INTERACTIVE_SCRIPT.format(call=call),
                )
                stdin = "p 2 * value\ncontinue\n"
                stdout = subprocess.check_output(command, input=stdin, text=True)
                self.assertStartsWith(stdout, "('raises',)")
                message = f"{name}() cannot prompt during a check. Remove the call"
                self.assertIn(f"RuntimeError: {message}", stdout)
                self.assertIn(expected, stdout)

    def test_set_trace_of_another_library_is_allowed(self):
        library = {}
        path = os.path.join("site-packages", "tracing.py")
        exec(compile("def set_trace():\n    return 0", path, "exec"), library)
        self.assertTrue(
            check.cost(lambda *args: compute_cost(*args) + library["set_trace"]())
        )

    def test_logging_handler_created_during_a_check_works_after_it(self):
        command = sys.executable, "-E", "-c", LOGGING_SCRIPT
        output = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
        self.assertEqual(output, "WARNING:root:after\n")

    def test_stream_kept_from_a_check_flushes_the_real_stream(self):
        streams = []
        with mock.patch("sys.stdout") as stdout:
            check.cost(lambda x, y, w, b: streams.append(sys.stdout))
        print("after", end="", file=streams[0], flush=True)
        stdout.write.assert_any_call("after")
        stdout.flush.assert_called_once()


class TestTimeout(unittest.TestCase):
    def assert_times_out(self, report, location=""):
        self.assertEqual(report.mistakes, ("raises",))
        self.assertTrue(is_timeout(report))
        self.assertIn(f"\n    {location}", repr(report))

    def test_infinite_loop_times_out_and_keeps_the_trace_function(self):
        def user_function(x, y, w, b, alpha, num_iters):
            while True:
                try:
                    w += 1
                except Exception:
                    pass

        def trace_nothing(*_):
            return None

        self.addCleanup(sys.settrace, sys.gettrace())
        sys.settrace(trace_nothing)
        self.assert_times_out(
            check.descent(partial(user_function)), "in user_function, line"
        )
        self.assertIs(sys.gettrace(), trace_nothing)

    def test_infinite_loop_in_an_imported_file_times_out(self):
        source = (
            "def user_function(points, w, b):\n"
            "  i = 0\n"
            "  while i < len(points): w += b\n"
        )
        with tempfile.TemporaryDirectory() as directory, patch_fast_clock():
            user_function = load_function(directory, source)
            report = check.cost(lambda x, y, w, b: user_function([x, y], w, b))
        self.assert_times_out(report, "in user_function, line 3: while i <")

    def test_infinite_loop_times_out_whatever_its_form(self):
        for body in [
            "while True: pass",
            "while True:\n  try: w += 1\n  except: pass",
            "while True:\n  try:\n   while True: w += 1\n  except: continue",
            "yield w\n while True: w += 1",
            "return sum(w for _ in iter(int, 1))",
        ]:
            with self.subTest(body), patch_fast_clock():
                self.assert_times_out(
                    check_source("gradient", f"def user_function(x, y, w, b):\n {body}")
                )

    def test_timeout_runs_exit_methods_and_finally_blocks(self):
        for body in [
            "with lock:\n  while True: pass",
            "with lock:\n  while True:\n   if w > 0: continue\n   w += 1",
            "while True:\n  with lock:\n   continue",
            "with lock:\n  while True:\n   try: 1 / 0\n   except Exception: pass",
            "lock.acquire()\n try:\n  while True: w += 1\n finally: lock.release()",
            "with warnings.catch_warnings(action='ignore'):\n  while True:\n   w += 1",
        ]:
            lock = threading.Lock()
            filters = list(warnings.filters)
            source = f"def user_function(x, y, w, b):\n {body}"
            with self.subTest(body), patch_fast_clock():
                report = check_source("cost", source, lock=lock, warnings=warnings)
                self.assert_times_out(report)
                self.assertEqual((lock.locked(), warnings.filters), (False, filters))

    def test_timeout_cites_the_outermost_function_and_the_innermost(self):
        def sum_values(values):
            total = 0
            for value in values:
                total += value
            return total

        def sum_many_zeros():
            return sum_values([0] * 1000)

        def user_function(x, y, w, b):
            while True:
                sum_many_zeros()

        with patch_fast_clock():
            report = check.cost(lambda x, y, w, b: user_function(x, y, w, b))
        self.assertRegex(
            repr(report),
            r"slow\?\n +in user_function, line \d+: sum_many_zeros\(\)"
            r"\n +in sum_values, .*$",
        )

    def test_generated_dataclass_methods_are_not_counted_or_cited(self):
        Point = make_dataclass("Point", ["w", "b"])

        def create_points(x, y, w, b):
            list(map(Point, range(5000), range(5000), strict=True))
            return compute_cost(x, y, w, b)

        def user_function(x, y, w, b):
            while True:
                Point(w, b)

        with patch_fast_clock():
            self.assertTrue(check.cost(create_points))
            report = check.cost(user_function)
        self.assertRegex(
            repr(report), r"slow\?\n +in user_function, line \d+: Point\(w, b\)$"
        )

    def test_budget_counts_loop_iterations_and_not_branches(self):
        def user_function(x, y, w, b, extra_count):
            for i in range(500 + 10 * len(x) + extra_count):
                if i % 2:
                    sign = 1
                else:
                    sign = -1
                sign *= sign
            return compute_cost(x, y, w, b)

        with patch_fast_clock():
            self.assertTrue(check.cost(partial(user_function, extra_count=0)))
            self.assert_times_out(check.cost(partial(user_function, extra_count=1)))

    def test_correct_code_within_its_loop_budget_does_not_time_out(self):
        with patch_fast_clock():
            self.assertTrue(check.descent(compile_function(LOOP["descent"])))
            self.assertTrue(
                check.cost(compile_function(TERSE["cost"]), range(5000), range(5000))
            )

    def test_library_loops_do_not_count(self):
        def user_function(x, y, w, b):
            linreg.gradient_descent(x, y, w, b, 1e-6, 1000)
            return compute_cost(x, y, w, b)

        with patch_fast_clock():
            self.assertTrue(check.cost(user_function))


class TestThreads(unittest.TestCase):
    def test_concurrent_checks_do_not_overlap_and_restore_stdout(self):
        active_calls = []
        call_counts = set()

        def user_function(x, y, w, b):
            active_calls.append(x)
            threading.Event().wait(0.001)
            call_counts.add(len(active_calls))
            active_calls.pop()
            return compute_cost(x, y, w, b)

        stdout = sys.stdout
        with ThreadPoolExecutor(8) as executor:
            self.assertTrue(all(executor.map(check.cost, [user_function] * 16)))
        self.assertIs(sys.stdout, stdout)
        self.assertEqual(call_counts, {1})

    def test_other_threads_are_not_interrupted(self):
        def count_to_limit():
            return sum(1 for _ in range(20_000))

        def user_function(x, y, w, b):
            with ThreadPoolExecutor(1) as executor:
                executor.submit(count_to_limit).result()
            return compute_cost(x, y, w, b)

        with patch_fast_clock():
            self.assertTrue(check.cost(user_function))

    def test_checked_function_may_call_check(self):
        def user_function(x, y, w, b):
            assert check.gradient(linreg.compute_gradient)
            return compute_cost(x, y, w, b)

        self.assertTrue(check.cost(user_function))
