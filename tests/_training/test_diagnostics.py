import random
import unittest
from collections import Counter
from decimal import ROUND_DOWN, Context
from statistics import fmean

from linreg import ConvergenceError, fit, gradient_descent, max_alpha, standardize
from tests._training.summary_parser import Cause, Status, parse_summary, summarize_run
from tests.helpers import capture_stdout, run_without_warning
from tests.reference import (
    AREAS,
    PRICES,
    SALES,
    YEARS,
    X,
    Y,
    compute_exact_distance,
    generate_data,
    generate_extreme_data,
)

# Synthetic data.
TENS = [10, 20, 30], [20, 40, 60]  # max_alpha is 0.004278
LARGE_Y = [1e14 + 1, 1e14 + 2.5, 1e14 + 3]


class TestMessages(unittest.TestCase):
    FIX = "Try alpha = 0.26 (1,100 iterations are enough), or call fit(x, y)."

    def assert_advice(self, arguments, expected):
        self.assertEqual(summarize_run(*arguments).text.splitlines()[-1], expected)

    def test_large_alpha_messages_have_their_exact_text(self):
        cause = (
            "The learning rate alpha = 0.8 is too large: "
            "for this x it must be below 0.583 (see max_alpha)."
        )
        effect = "step overshoots the minimum by more than the last."
        for num_iters, expected in [
            (10, f"{cause} Each {effect}"),
            (0, f"{cause} The cost has not increased yet."),
            (None, f"{cause} Above that, each {effect}"),
            (1000, f"The cost overflowed at iteration 629. {cause} Each {effect}"),
        ]:
            self.assert_advice((X, Y, 0, 0, 0.8, num_iters), f"{expected} {self.FIX}")

    def test_slow_alpha_messages_have_their_exact_text(self):
        self.assert_advice(
            (X, Y, 0, 0, 0.01, 100),
            "The learning rate alpha = 0.01 is small for this x, "
            f"so convergence is slow. {self.FIX}",
        )
        self.assert_advice(
            (X, Y, 0, 0, 0.5835, 100),
            "The learning rate alpha = 0.5835 is close to max_alpha(x), "
            f"so w and b oscillate and convergence is slow. {self.FIX}",
        )
        self.assert_advice(
            (X, Y, 0, 0, 1e-5),
            "Convergence would take more than 1,000,000 iterations. The learning rate "
            f"alpha = 1e-05 is small for this x, so convergence is slow. {self.FIX} "
            "To run it anyway, pass num_iters.",
        )

    def test_iteration_count_message_has_its_exact_text(self):
        self.assert_advice(
            ([1000, 2000, 3000], [200, 400, 600], 0, 0, 1e-7, 3),
            "Another 21 iterations are enough to converge. Or call fit(x, y).",
        )

    def test_badly_scaled_message_follows_the_faster_alpha(self):
        self.assert_advice(
            (*TENS, 0, 0, 1e-6, 1000),
            "A larger learning rate would get closer in as many iterations: "
            "try alpha = 0.0019. x is badly scaled (mean 20, standard deviation "
            "8.165), so convergence is slow even at a good learning rate. Apply "
            "feature scaling: run on the z from standardize(x) with alpha = 0.9, "
            "or call fit(x, y), which does both.",
        )

    def test_rounding_error_message_has_its_exact_text(self):
        self.assert_advice(
            ([1, 2, 3], LARGE_Y, 0, 0, 0.1),
            "The run did not converge. The values are so large, relative to their "
            "standard deviation, that rounding error can prevent convergence. "
            "Subtract the mean from x and from y, then call fit(x, y).",
        )


class TestCauses(unittest.TestCase):
    def test_run_that_cannot_converge_raises_before_the_first_iteration(self):
        def assert_raises_cause(x, y, alpha, causes):
            with self.assertRaises(ConvergenceError) as caught:
                gradient_descent(x, y, 0, 0, alpha, print_every=1)
            summary = parse_summary(caught.exception)
            self.assertEqual((summary.causes, summary.recommends_fit), (causes, True))

        for case in [
            (YEARS, SALES, 1e-7, {Cause.BADLY_SCALED}),
            (YEARS, SALES, 1e-11, {Cause.BADLY_SCALED}),  # its cost falls at first
            ([1e-6, 2e-6], Y, 1, {Cause.BADLY_SCALED}),
            (AREAS, PRICES, 0.01, {Cause.ALPHA_TOO_LARGE, Cause.BADLY_SCALED}),
            (X, Y, 1e-300, {Cause.ALPHA_TOO_SMALL}),
            (X, Y, 1e-4, {Cause.ALPHA_TOO_SMALL}),
            (X, Y, max_alpha(X) * (1 - 1e-7), {Cause.ALPHA_NEAR_LIMIT}),
        ]:
            with self.subTest(case):
                self.assertEqual(capture_stdout(assert_raises_cause, *case), "")
        self.assertEqual(summarize_run(AREAS, PRICES, 0, 0, 0.01).max_alpha, 8.27e-07)
        self.assertEqual(summarize_run(X, Y, 0, 0, 1e-300).recommended_alpha, 0.26)

    def test_unconverged_run_gives_its_cause(self):
        summary = summarize_run(AREAS, PRICES, 0, 0, 1e-7, 1000)
        self.assertEqual(summary.causes, {Cause.BADLY_SCALED})
        for alpha, cause in (
            (1e-3, Cause.ALPHA_TOO_SMALL),
            (0.5835, Cause.ALPHA_NEAR_LIMIT),
        ):
            summary = summarize_run(X, Y, 0, 0, alpha, 9)
            self.assertEqual(
                (summary.causes, summary.recommended_alpha), ({cause}, 0.26)
            )

    def test_scaling_is_the_cause_if_the_recommended_alpha_is_slow(self):
        x = range(0, 88, 3)
        summary = summarize_run(x, [2 * x_i + 5 for x_i in x], 0, 0, 2e-5, 200)
        self.assertEqual(summary.causes, {Cause.BADLY_SCALED})
        self.assertEqual((summary.recommended_alpha, summary.extra_count), (None, None))

    def test_scaling_is_not_the_cause_if_a_few_iterations_converge(self):
        x, y = [1000, 2000, 3000], [200, 400, 600]  # 24 iterations converge
        self.assertEqual(summarize_run(x, y, 0, 0, 1e-7, 3).extra_count, 21)
        self.assertEqual(summarize_run(x, y, 0, 0, 1e-7, 20).causes, set())
        for alpha in 0.01, 1e-14:
            summary = summarize_run(x, y, 0, 0, alpha)
            self.assertEqual(summary.recommended_alpha, 1.9e-7)
            self.assertEqual(summary.recommended_count, 7)
        self.assertTrue(gradient_descent(x, y, 0, 0, 1.9e-7, 7).converged)

    def test_nearly_converged_run_with_an_incorrect_intercept_reports_scaling(self):
        x = range(0, 1001, 100)
        y = [5 * x_i + 6.5 for x_i in x]
        summary = summarize_run(x, y, 0, 0, 5e-6, 5000)
        self.assertIs(summary.status, Status.NEARLY_CONVERGED)
        self.assertIn("+ 0.05", summary.text)
        self.assertEqual(summary.causes, {Cause.BADLY_SCALED})
        self.assertTrue(summary.recommends_fit)
        self.assertAlmostEqual(fit(x, y).b, 6.5)

    def test_stalled_run_reports_rounding_error(self):
        summary = summarize_run([1, 2, 3], LARGE_Y, 0, 0, 0.1)
        self.assertIs(summary.status, Status.CANNOT_CONVERGE)
        self.assertEqual(summary.causes, {Cause.ROUNDING_ERROR})
        self.assertTrue(summary.recommends_fit)

    def test_short_run_with_a_large_offset_does_not_report_rounding_error(self):
        x = [1, 2, 3]
        for y in (  # synthetic timestamps, latitudes and odometer values
            [1_700_000_000, 1_700_000_600, 1_700_001_200],
            [1_700_000_000, 1_700_000_001, 1_700_000_002],
            [51.50001, 51.50012, 51.50019],
            [150_000.1, 150_000.9, 150_001.4],
        ):
            self.assertTrue(fit(x, y).converged)
            for alpha, num_iters, cause in [
                (0.1, 100, Cause.TOO_FEW_ITERATIONS),
                (1e-5, 100, Cause.ALPHA_TOO_SMALL),
                (1e-9, None, Cause.ALPHA_TOO_SMALL),
                (1, 5, Cause.ALPHA_TOO_LARGE),
            ]:
                summary = summarize_run(x, y, 0, 0, alpha, num_iters)
                self.assertEqual(summary.causes, {cause})
                self.assertTrue(summary.recommends_fit)
                self.assertFalse(summary.recommends_centering)


class TestRecommendations(unittest.TestCase):
    def test_recommended_alpha_converges_in_a_loop_on_the_mse(self):
        rng = random.Random(4)
        for _ in range(100):
            x, y = generate_data(rng, 8, rng.uniform(0.5, 2), rng.uniform(-1, 1))
            alpha = summarize_run(x, y, 0, 0, 9).recommended_alpha
            w = b = 0
            for _ in range(100):
                errors = [w * x_i + b - y_i for x_i, y_i in zip(x, y, strict=True)]
                w -= (
                    alpha * 2 * fmean(e * x_i for e, x_i in zip(errors, x, strict=True))
                )
                b -= alpha * 2 * fmean(errors)
            initial_distance = compute_exact_distance(x, y, 0, 0)
            self.assertLess(compute_exact_distance(x, y, w, b), initial_distance / 2)

    def test_extra_count_matches_a_run_without_num_iters(self):
        expected = len(gradient_descent(X, Y, 0, 0, 0.1).J_history) - 9
        actual = summarize_run(X, Y, 0, 0, 0.1, 9).extra_count
        self.assertTrue(expected <= actual <= 1.15 * expected)

    def test_no_alpha_is_recommended_if_rounding_error_would_defeat_it(self):
        x, y = [4, 5, 6], [5e8 + 1, 5e8 + 2.5, 5e8 + 3]
        stalled = summarize_run(x, y, 0, 0, 0.033)
        self.assertIs(stalled.status, Status.CANNOT_CONVERGE)
        self.assertEqual(stalled.causes, {Cause.ROUNDING_ERROR})
        unstable = summarize_run(x, y, 0, 0, 1)
        self.assertEqual(unstable.causes, {Cause.ALPHA_TOO_LARGE, Cause.BADLY_SCALED})
        for summary in stalled, unstable:
            self.assertIsNone(summary.recommended_alpha)
            self.assertTrue(summary.recommends_fit)
            self.assertFalse(summary.recommends_centering)
        self.assertTrue(fit(x, y).converged)

    def test_only_fit_is_recommended_for_a_large_offset(self):
        for alpha in 1e-5, 1:
            summary = summarize_run([1, 2, 3], [5e8 + 1, 5e8 + 2, 5e8 + 4], 0, 0, alpha)
            self.assertIsNone(summary.recommended_alpha)
            self.assertIn(". Call fit(x, y).", summary.text)

    def test_large_alpha_gets_no_fix_at_the_minimum_or_for_a_constant_x(self):
        for x, start in (X, (200, 100)), ([2, 2], (0, 0)):
            summary = summarize_run(x, Y, *start, 0.8, 3)
            self.assertEqual(summary.causes, {Cause.ALPHA_TOO_LARGE})
            self.assertFalse(summary.recommends_fit)

    def test_fit_without_centering_is_recommended_only_if_it_converges(self):
        rng = random.Random(5)
        counts = Counter()
        for _ in range(400):
            x_offset = rng.choice([0, 10 ** rng.uniform(8, 11)])
            x, y = generate_data(rng, 4, offset=x_offset)
            y_offset = rng.choice([0, 10 ** rng.uniform(8, 11)])
            y = [y_offset + y_i for y_i in y]
            summary = summarize_run(x, y, 0, 0, max_alpha(x) / 3, 1)
            counts[summary.recommends_centering] += 1
            if not summary.recommends_centering:
                self.assertTrue(fit(x, y).converged)
        self.assertGreater(min(counts[True], counts[False]), 50)

    def test_printed_max_alpha_converges_and_is_within_one_percent(self):
        for x in X, [-1, 1], [-10, 10], [0.1, 0.7]:
            limit = summarize_run(x, Y, 0, 0, max_alpha(x)).max_alpha
            self.assertGreater(limit, 0.99 * max_alpha(x))
            self.assertTrue(gradient_descent(x, Y, 0, 0, limit).converged)

    def test_current_alpha_is_not_recommended(self):
        x, y = [1.7e9, 1.7e9 + 1], [3.4e9, 3.4e9 + 2]
        for num_iters in None, 1:
            summary = summarize_run(x, y, 0, 0, 3.5e-19, num_iters)
            self.assertIsNone(summary.recommended_alpha)

    def test_every_recommendation_converges_on_the_first_attempt(self):
        rng = random.Random(3)
        counts = Counter()
        for _ in range(250):
            x, y = generate_extreme_data(rng)
            start = rng.choice([(0, 0), (3, -5e6)])
            fraction = rng.choice([1e-9, 0.02, 0.5, 1 - 1e-8, 1.01, 50])
            alpha = fraction * max_alpha(x)
            num_iters = rng.choice([3, 40] if 1e-8 < fraction < 0.9 else [3, None])
            summary = summarize_run(x, y, *start, alpha, num_iters)

            if summary.recommended_alpha:
                counts["alpha"] += 1
                arguments = x, y, *start, summary.recommended_alpha
                required_count = len(gradient_descent(*arguments).J_history)
                self.assertLessEqual(required_count, 1.2 * summary.recommended_count)
                run = gradient_descent(*arguments, summary.recommended_count)
                self.assertTrue(run.converged, summary.text)
            if summary.extra_count:
                counts["extra iterations"] += 1
                total = num_iters + summary.extra_count
                run = gradient_descent(x, y, *start, alpha, total)
                self.assertTrue(run.converged, summary.text)
            if summary.standardized_alpha:
                counts["standardize"] += 1
                z, _, _ = standardize(x)
                run = gradient_descent(z, y, *start, summary.standardized_alpha)
                self.assertTrue(run.converged, summary.text)
            if summary.recommends_centering:
                counts["centering"] += 1
                x, y = ([v - fmean(column) for v in column] for column in (x, y))
            if summary.recommends_fit:
                counts["fit"] += 1
                self.assertTrue(fit(x, y).converged, summary.text)
            else:
                self.assertIn(
                    summary.status, (Status.CONVERGED, Status.NEARLY_CONVERGED)
                )
        self.assertEqual(len(counts), 5)
        self.assertGreater(min(counts.values()), 5)


class TestFasterAlpha(unittest.TestCase):
    def test_suggested_alpha_nearly_converges_and_leaves_only_scaling(self):
        alpha = summarize_run(*TENS, 0, 0, 1e-6, 1000).faster_alpha
        summary = summarize_run(*TENS, 0, 0, alpha, 3)
        self.assertIs(summary.status, Status.NEARLY_CONVERGED)
        self.assertEqual(summary.causes, {Cause.BADLY_SCALED})
        self.assertIsNone(summary.faster_alpha)

    def test_smaller_alpha_is_suggested_near_the_limit(self):
        summary = summarize_run(*TENS, 0, 0, 0.00427, 100)
        self.assertEqual(summary.faster_direction, "smaller")
        self.assertEqual(summary.faster_alpha, 0.0019)
        self.assertEqual(summary.causes, {Cause.BADLY_SCALED})

    def test_no_alpha_is_suggested_if_none_helps(self):
        for num_iters in 0, 10_000:
            summary = summarize_run(YEARS, SALES, 0, 0, 1e-7, num_iters)
            self.assertIs(summary.status, Status.NOT_CONVERGED)
            self.assertEqual(summary.causes, {Cause.BADLY_SCALED})
            self.assertIsNone(summary.faster_alpha)

    def test_no_alpha_is_suggested_without_num_iters(self):
        self.assertIsNone(summarize_run(*TENS, 0, 0, 1e-6).faster_alpha)

    def test_no_alpha_is_suggested_beside_rounding_error(self):
        summary = summarize_run([10, 20, 30], LARGE_Y, 0, 0, 1e-6, 10)
        self.assertEqual(summary.causes, {Cause.ROUNDING_ERROR})
        self.assertTrue(summary.recommends_centering)
        self.assertIsNone(summary.faster_alpha)

    def test_alpha_is_suggested_exactly_if_it_halves_the_distance(self):
        rng = random.Random(6)
        counts = Counter()
        for _ in range(600):
            std = 10 ** rng.uniform(0, 3)
            x, y = generate_data(rng, 5, std, rng.choice([0, 2, 50]))
            start = rng.choice([(0, 0), (3, -50)])
            fraction = rng.choice([10 ** rng.uniform(-4, 0), rng.uniform(0.8, 1)])
            alpha = fraction * max_alpha(x)
            num_iters = rng.choice([1, 2, 5, 30])
            summary = summarize_run(x, y, *start, alpha, num_iters)
            is_badly_scaled = Cause.BADLY_SCALED in summary.causes
            if summary.status is not Status.NOT_CONVERGED or not is_badly_scaled:
                self.assertIsNone(summary.faster_alpha)
                continue

            expected = float(Context(2, ROUND_DOWN).create_decimal(0.45 * max_alpha(x)))
            current = run_without_warning(x, y, *start, alpha, num_iters)
            improved = run_without_warning(x, y, *start, expected, num_iters)
            current_distance = compute_exact_distance(x, y, current.w, current.b)
            if (
                compute_exact_distance(x, y, improved.w, improved.b)
                <= current_distance / 2
            ):
                direction = "larger" if expected > alpha else "smaller"
                self.assertEqual(summary.faster_alpha, expected)
                self.assertEqual(summary.faster_direction, direction)
            else:
                self.assertIsNone(summary.faster_alpha)
            counts[summary.faster_direction] += 1
        self.assertGreater(min(counts["larger"], counts["smaller"], counts[None]), 20)
