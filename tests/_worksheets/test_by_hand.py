import decimal
import random
import tracemalloc
import unittest

from linreg import by_hand, chain_rule, compute_cost, compute_gradient, fit, max_alpha
from tests._worksheets.worksheet_parser import (
    evaluate_exactly,
    parse_equations,
    parse_table,
)
from tests.helpers import run_without_warning
from tests.reference import X, Y, generate_data

EXPECTED_TEXT = """\
Given w = 3, b = 5, m = 2, alpha = 0.1
In each row, f = w*x + b and error = f - y.

  i  x    y   f  error  error**2  error*x
  0  1  300   8   -292     85264     -292
  1  2  500  11   -489    239121     -978
sum               -781    324385    -1270

(2) J     = sum(error**2) / (2*m) = 324385 / (2*2)   = 81096.25
(3) dj_dw = sum(error*x) / m      = (-1270) / 2      = -635
(4) dj_db = sum(error) / m        = (-781) / 2       = -390.5
(5) new w = w - alpha*dj_dw       = 3 - 0.1*(-635)   = 66.5
(5) new b = b - alpha*dj_db       = 5 - 0.1*(-390.5) = 44.05
(2) new J                                            = 35047.00125"""

EXPECTED_LATEX = r"""$$\begin{aligned}
& \textbf{Given}\quad w = 3,\quad b = 5,\quad m = 2,\quad \alpha = 0.1 \\[4pt]
& \text{In each row, f = w*x + b and error = f - y.} \\[4pt]
& \begin{array}{rrrrrrr}
  i & x & y & f & \text{error} & \text{error}^2 & \text{error} \cdot x \\ \hline
  0 & 1 & 300 & 8 & -292 & 85264 & -292 \\
  1 & 2 & 500 & 11 & -489 & 239121 & -978 \\ \hline
  \text{sum} & & & & -781 & 324385 & -1270 \end{array} \\[4pt]
J &= \frac{\sum \text{error}^2}{2 \cdot m}
  = \frac{324385}{2 \cdot 2} = 81096.25 && \text{(2)} \\[4pt]
\frac{\partial J}{\partial w} &= \frac{\sum \text{error} \cdot x}{m}
  = \frac{(-1270)}{2} = -635 && \text{(3)} \\[4pt]
\frac{\partial J}{\partial b} &= \frac{\sum \text{error}}{m}
  = \frac{(-781)}{2} = -390.5 && \text{(4)} \\[4pt]
\text{new } w &= w - \alpha \cdot \frac{\partial J}{\partial w}
  = 3 - 0.1 \cdot (-635) = 66.5 && \text{(5)} \\[4pt]
\text{new } b &= b - \alpha \cdot \frac{\partial J}{\partial b}
  = 5 - 0.1 \cdot (-390.5) = 44.05 && \text{(5)} \\[4pt]
\text{new } J &= 35047.00125 && \text{(2)}
\end{aligned}$$"""


class TestByHand(unittest.TestCase):
    def test_text_matches_exactly(self):
        self.assertEqual(repr(by_hand(X, Y, 3, 5, 0.1)), EXPECTED_TEXT)

    def test_latex_matches_exactly(self):
        self.assertEqual(
            by_hand(X, Y, 3, 5, 0.1)._repr_latex_().split(), EXPECTED_LATEX.split()
        )

    def test_update_is_omitted_without_alpha(self):
        self.assertNotRegex(repr(by_hand(X, Y, 3, 5)), "alpha|new")

    def test_zero_alpha_is_rejected(self):
        self.assertRaisesRegex(ValueError, "^alpha .* 0", by_hand, X, Y, 3, 5, 0)

    def test_equations_are_exact_for_short_decimals(self):
        rng = random.Random(1)
        cases = [
            ([3, 1], [0.3, 0.1], 0.1, 0),
            ([1, 2, 3, 4], [0.2, 0.1, 0.2, 0.5], 0.1, 0),
        ]
        for _ in range(300):
            m = rng.choice([1, 2, 4, 5, 10])  # which divide a decimal exactly
            x, y = ([round(rng.uniform(-9, 9), 1) for _ in range(m)] for _ in "xy")
            cases.append((x, y, rng.randint(-30, 30) / 10, rng.randint(-30, 30) / 10))
        for x, y, w, b in cases:
            worksheet = by_hand(x, y, w, b, 0.1)
            rows, sums = parse_table(worksheet)
            for x_i, y_i, f, error, square, product in rows:
                self.assertEqual(
                    f, evaluate_exactly(f"{w}") * x_i + evaluate_exactly(f"{b}")
                )
                self.assertEqual(
                    (error, square, product), (f - y_i, error**2, error * x_i)
                )
            self.assertEqual(
                sums, [sum(column) for column in zip(*rows, strict=True)][3:]
            )
            for substitution, value in parse_equations(worksheet).values():
                self.assertEqual(
                    evaluate_exactly(substitution), evaluate_exactly(value), worksheet
                )

    def test_long_decimals_are_consistent_and_match_the_library(self):
        rng = random.Random(2)
        for _ in range(200):
            x, y = generate_data(rng, rng.randint(1, 12), 10 ** rng.uniform(-3, 3), 2)
            w, b, alpha = rng.gauss(0, 1), rng.gauss(0, 1), max_alpha(x) / 3
            worksheet = by_hand(x, y, w, b, alpha)
            run = run_without_warning(x, y, w, b, alpha, 1)
            rows, sums = parse_table(worksheet)
            for _, y_i, f, error, _, _ in rows:
                self.assertLess(abs(f - y_i - error), 2e-9 * (abs(f) + abs(y_i)))
            for column, total in zip([*zip(*rows, strict=True)][3:], sums, strict=True):
                self.assertLess(abs(sum(column) - total), 2e-9 * sum(map(abs, column)))

            library_values = (
                compute_cost(x, y, w, b),
                *compute_gradient(x, y, w, b),
                run.w,
                run.b,
            )
            for (substitution, value), total in zip(
                parse_equations(worksheet).values(), library_values, strict=True
            ):
                self.assertAlmostEqual(evaluate_exactly(value) / total, 1, places=6)
                self.assertAlmostEqual(
                    evaluate_exactly(substitution) / total, 1, places=6
                )
            self.assertIn("may be rounded", repr(worksheet))

    def test_exact_fit_in_short_decimals_has_zero_cost(self):
        worksheet = repr(by_hand([89, 94], [192.2, 201.2], 1.8, 32, 0.01))
        self.assertRegex(worksheet, r"new J += 0$")

    def test_small_derivative_is_kept_beside_large_terms(self):
        x = [1_700_000_000, 1_700_000_002]
        self.assertEqual(parse_table(by_hand(x, [-1, 3], 1, -x[0]))[1], [0, 2, -2])

    def test_gradient_is_zero_at_the_result_of_fit(self):
        rng = random.Random(3)
        for _ in range(400):
            std, offset = rng.choice([(1, 0), (500, 4), (3, 670), (9e4, 2e4)])
            x, y = generate_data(rng, rng.randint(2, 40), std, offset)
            if rng.random() < 0.5:
                x, y = ([round(v, 2) for v in column] for column in (x, y))
            run = fit(x, y)
            rows = parse_equations(by_hand(x, y, run.w, run.b))
            self.assertEqual((rows["dj_dw"][1], rows["dj_db"][1]), ("0", "0"))

    def test_rounding_note_appears_only_after_rounding(self):
        self.assertIn("rounded", repr(by_hand([1, 2, 4], [1, 1, 2], 0, 0)))  # thirds
        self.assertNotIn("rounded", repr(by_hand([1.25, 2], [300.125, 7], 0.5, 0)))

    def test_callers_decimal_context_has_no_effect(self):
        def build_displays():
            arguments = [1.1, 2, 4], [1, 1, 2.5], 1 / 3, 0, 0.1
            return (
                by_hand(*arguments),
                chain_rule.derive(1.23, 7, 1 / 3, 1),
                run_without_warning(*arguments, 5),
            )

        expected = repr(build_displays())
        strict = decimal.Context(2, decimal.ROUND_UP)
        for signal in strict.traps:
            strict.traps[signal] = True
        with decimal.localcontext(strict):
            self.assertEqual(repr(build_displays()), expected)

    def test_product_of_a_rounded_error_has_no_rounding_error(self):
        self.assertEqual(parse_table(by_hand([3], [1], 0, 2 / 3))[0][0][-1], -1)

    def test_integer_digits_are_not_rounded(self):
        rows, sums = parse_table(by_hand([1], [2_399_999], 0, 0))
        self.assertEqual((rows[0][4], sums[1]), (2_399_999**2,) * 2)

    def test_large_data_is_not_stored_as_decimals(self):
        x = [i / 8 for i in range(5000)]
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        by_hand(x, x, 3, 5, 0.1)
        _, peak = tracemalloc.get_traced_memory()
        self.assertLess(peak, 50 * len(x))  # one Decimal takes over 100 bytes

    def test_long_table_shows_its_ends_and_sums_every_row(self):
        worksheet = by_hand(range(1000), [0] * 1000, 1, 0)
        rows, sums = parse_table(worksheet)
        self.assertEqual([row[0] for row in rows], [0, 1, 2, 3, 996, 997, 998, 999])
        self.assertEqual(sums, [499_500, 332_833_500, 332_833_500])
