import inspect
import random
import re
import unittest

from linreg import chain_rule
from linreg.chain_rule import derive
from tests._worksheets.worksheet_parser import evaluate_exactly, parse_equations

EXPECTED_TEXT = """\
Given x = 3, target = 7, m = -2, b = 8
1. Forward
   y     = m*x + b           = (-2)*3 + 8           = 2
   u     = y - target        = 2 - 7                = -5
   h     = u**2              = (-5)**2              = 25
2. Local derivatives
   dy/dm = x                                        = 3
   dy/db                                            = 1
   du/dy                                            = 1
   dh/du = 2*u               = 2*(-5)               = -10
3. Chain
   dh/dy = dh/du * du/dy     = (-10) * 1            = -10
   dh/dm = dh/dy * dy/dm     = (-10) * 3            = -30
   dh/db = dh/dy * dy/db     = (-10) * 1            = -10
4. Update
   new m = m - alpha * dh/dm = (-2) - alpha * (-30)
   new b = b - alpha * dh/db = 8 - alpha * (-10)"""

EXPECTED_LATEX = r"""$$\begin{aligned}
& \textbf{Given}\quad x = 3,\quad \text{target} = 7,\quad m = -2,\quad b = 8
& \textbf{1. Forward}
y &= m \cdot x + b = (-2) \cdot 3 + 8 = 2
u &= y - \text{target} = 2 - 7 = -5
h &= u^2 = (-5)^2 = 25
& \textbf{2. Local derivatives}
\frac{dy}{dm} &= x = 3
\frac{dy}{db} &= 1
\frac{du}{dy} &= 1
\frac{dh}{du} &= 2 \cdot u = 2 \cdot (-5) = -10
& \textbf{3. Chain}
\frac{dh}{dy} &= \frac{dh}{du} \cdot \frac{du}{dy} = (-10) \cdot 1 = -10
\frac{dh}{dm} &= \frac{dh}{dy} \cdot \frac{dy}{dm} = (-10) \cdot 3 = -30
\frac{dh}{db} &= \frac{dh}{dy} \cdot \frac{dy}{db} = (-10) \cdot 1 = -10
& \textbf{4. Update}
\text{new m} &= m - \alpha \cdot \frac{dh}{dm} = (-2) - \alpha \cdot (-30)
\text{new b} &= b - \alpha \cdot \frac{dh}{db} = 8 - \alpha \cdot (-10)
\end{aligned}$$"""


class TestDerivationWorksheet(unittest.TestCase):
    def test_text_matches_exactly(self):
        self.assertEqual(repr(derive(x=3, target=7, m=-2, b=8)), EXPECTED_TEXT)

    def test_latex_matches_exactly(self):
        rows = derive(x=3, target=7, m=-2, b=8)._repr_latex_().split(r" \\[4pt]")
        self.assertEqual(("".join(rows), len(rows)), (EXPECTED_LATEX, 17))

    def test_equations_are_exact_for_short_decimals(self):
        rng = random.Random(4)
        cases = [[round(rng.uniform(-9, 9), 1) for _ in "xtmb"] for _ in range(300)]
        for case in [(3, 0.3, 0.1, 0), (3, 0, 0.1, -0.3), *cases]:
            rows = parse_equations(derive(*case))
            self.assertEqual(len(rows), 7)
            for substitution, value in rows.values():
                self.assertEqual(
                    evaluate_exactly(substitution), evaluate_exactly(value), case
                )

    def test_equations_hold_to_nine_digits_for_long_decimals(self):
        rng = random.Random(5)
        for _ in range(300):
            x, m, b = (rng.gauss(0, 10 ** rng.uniform(-3, 3)) for _ in "xmb")
            target = (m * x + b) * (1 + rng.choice([0, 1e-12, 1e-4, 2]))
            d = derive(x, target, m, b)
            magnitude = abs(m * x) + abs(b)
            rows = parse_equations(d)
            for name, (substitution, value) in rows.items():
                tolerance = 2e-9 * (
                    magnitude if name in "yu" else abs(evaluate_exactly(value))
                )
                self.assertLessEqual(
                    abs(evaluate_exactly(substitution) - evaluate_exactly(value)),
                    tolerance,
                )
            displayed_u = evaluate_exactly(rows["u"][1])
            tolerance = 1e-9 * abs(d.u) + 3e-15 * magnitude
            self.assertAlmostEqual(displayed_u, d.u, delta=tolerance)

    def test_rounding_error_of_an_input_is_not_shown(self):
        self.assertEqual(
            parse_equations(derive(3, 1, 1 / 3, 0.1))["u"], ("1.1 - 1", "0.1")
        )

    def test_zero_has_no_sign(self):
        self.assertNotIn("-0", repr(derive(x=-2, target=0, m=0, b=0)))

    def test_latex_shows_exponents_as_powers_of_ten(self):
        latex = derive(x=2e-7, target=0, m=1, b=0)._repr_latex_()
        self.assertIn(r"(2 \times 10^{-7})^2 = 4 \times 10^{-14}", latex)


class TestEditedDerivation(unittest.TestCase):
    def derive_with_edits(self, *edits):
        """Run an edited copy of chain_rule.py, as a notebook cell does."""
        source = inspect.getsource(chain_rule)
        for pattern, replacement in edits:
            source = re.sub(pattern, replacement, source)
        namespace = {"__name__": "__main__"}
        exec(source, namespace)
        return namespace["derive"](2, 500, 3, 4)

    def assert_shows_stored_values(self, d):
        first, second, *lines = repr(d).splitlines()
        self.assertEndsWith(f"{first} {second}", "so the formulas are left out.")
        rows = [line.replace("/", "_").split(" = ") for line in lines]
        self.assertEqual({name: float(value) for name, value in rows}, vars(d))
        for line in lines:
            self.assertIn(rf"\text{{{line}}}", d._repr_latex_())

    def test_residual_form_shows_its_own_values(self):
        d = self.derive_with_edits(
            ("u = y - target", "u = target - y"), ("du_dy = 1.0", "du_dy = -1.0")
        )
        self.assert_shows_stored_values(d)
        for line in "u = 490", "du/dy = -1", "dh/du = 980", "dh/dm = -1960":
            self.assertIn(line, repr(d).splitlines())

    def test_edit_of_any_one_formula_is_detected(self):
        for name in "y u h dy_dm dy_db du_dy dh_du dh_dy dh_dm dh_db".split():
            with self.subTest(name):
                edit = f"(?m)^    {name} = ", f"    {name} = 1e-6 + "
                self.assert_shows_stored_values(self.derive_with_edits(edit))

    def test_edit_of_a_constant_is_detected_where_no_product_shows_it(self):
        for name in "du_dy", "dy_db":
            edits = (f"{name} = 1.0", f"{name} = -1.0"), (rf"\* {name}", f"* -{name}")
            self.assert_shows_stored_values(self.derive_with_edits(*edits))

    def test_renamed_input_is_shown(self):
        self.assert_shows_stored_values(self.derive_with_edits((r"\bm\b", "w")))

    def test_equivalent_edit_keeps_the_formulas(self):
        d = self.derive_with_edits((r"dh_dy \* dy_dm", "2 * x * u"))
        self.assertEqual(repr(d), repr(derive(2, 500, 3, 4)))

    def test_unedited_derivation_keeps_the_formulas_at_any_rounding_error(self):
        rng = random.Random(6)
        for _ in range(1000):
            exponents = rng.choice([(-1, 1), (-12, 12), (-323, 24)])
            x, m, b = (rng.gauss(0, 1) * 10 ** rng.uniform(*exponents) for _ in "xmb")
            b = rng.choice([b, -m * x, round(b, 1)])
            target = (m * x + b) * (1 + rng.choice([0, 2e-16, 1e-12, -1, 2]))
            d = derive(x, target, m, b)
            self.assertEqual(len(parse_equations(d)), 7, vars(d))
