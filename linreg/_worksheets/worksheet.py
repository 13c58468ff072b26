"""A calculation shown line by line, both as aligned ASCII and as LaTeX.

Values are computed in Decimal, where 0.1*3 is 0.3 as on paper. They are rounded only
when they are formatted.
"""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from string import Formatter
from typing import NamedTuple

from linreg._utils.formatting import format_number, get_decimal_context
from linreg._worksheets import latex

type Row = Sequence[Decimal | str]

EXACT_CONTEXT = get_decimal_context(100)  # holds a product of products of floats
ZERO = Decimal(0)

MAX_EXACT_DIGITS = 15  # a value with more digits is rounded
ROUNDED_DIGITS = 10  # of a value that is rounded
MAX_LITERAL_DIGITS = 12  # an input with more digits was probably rounded already

MIN_LABEL_WIDTH = 2  # indents equations that have no label


def has_inexact_value(inputs: Iterable[float]) -> bool:
    """Return whether any of inputs has rounding error, like 1/3 but unlike 0.25."""
    return any(float(f"{value:.{MAX_LITERAL_DIGITS}g}") != value for value in inputs)


def zero_within_tolerance(value: Decimal, tolerance: Decimal) -> Decimal:
    """Return value, or 0 if its magnitude is within tolerance."""
    return value if abs(value) > tolerance else ZERO


class Equation(NamedTuple):
    """The cells of one line of a worksheet. All but name may be empty."""

    label: str
    name: str
    formula: str
    substitution: str
    value: str


class Worksheet:
    """Equations that each show a formula, its substituted numbers and its value.

    values maps names to numbers, and symbols maps names to custom LaTeX.
    is_rounded says that the inputs, and therefore the values, have rounding error.
    """

    def __init__(
        self, values: dict[str, Decimal], symbols: dict[str, str], is_rounded: bool
    ) -> None:
        self._values = values
        self._symbols = symbols
        self._is_rounded = is_rounded
        self._max_digits = ROUNDED_DIGITS if is_rounded else MAX_EXACT_DIGITS
        self._text_lines: list[str | Equation] = []
        self._latex_lines: list[str] = []

    def add_text(self, text: str, bold: bool = False) -> None:
        """Add text as a heading or a note."""
        self._text_lines.append(text)
        command = "textbf" if bold else "text"
        self._latex_lines.append("& " + latex.format_command(command, text))

    def add_inputs(self, *names: str) -> None:
        """Add a line that lists the values of names, without rounding."""
        text_items = []
        latex_items = []
        for name in names:
            value = format_number(self._values[name])
            text_items.append(f"{name} = {value}")
            latex_items.append(f"{self._to_latex(name)} = {self._to_latex(value)}")
        self._text_lines.append("Given " + ", ".join(text_items))
        self._latex_lines.append(
            r"& \textbf{Given}\quad " + r",\quad ".join(latex_items)
        )

    def add_table(self, rows: list[Row]) -> None:
        """Add a table. The first of rows is its header, and the last its totals."""
        text_rows = [[self._format_cell(cell) for cell in row] for row in rows]
        widths = _measure_column_widths(text_rows)
        self._text_lines.append("")
        for row in text_rows:
            self._text_lines.append("  ".join(map(str.rjust, row, widths, strict=True)))
        self._text_lines.append("")
        self._latex_lines.append("& " + latex.format_table(text_rows, self._symbols))

    def add_equation(self, name: str, formula: str = "", label: str = "") -> None:
        """Add "name = formula = substitution = value". formula has its names in {}.

        >>> worksheet = Worksheet({"u": Decimal(-4), "h": Decimal(16)}, {}, False)
        >>> worksheet.add_equation("h", "{u}**2", "(2)")
        >>> worksheet
        (2) h = u**2 = (-4)**2 = 16
        """
        fields = [field for _, field, _, _ in Formatter().parse(formula) if field]
        names = {field: field for field in fields}
        operands = {field: self._format_operand(field) for field in fields}
        is_single_name = formula.strip("{}") in fields
        substitution = "" if is_single_name else formula
        value = self._format_cell(self._values.get(name, ""))

        parts = [formula.format_map(names), substitution.format_map(operands), value]
        cells = [f"= {part}" if part else "" for part in parts]
        self._text_lines.append(Equation(label.ljust(MIN_LABEL_WIDTH), name, *cells))

        latex_parts = [
            latex.format_formula(formula, names, self._symbols),
            latex.format_formula(substitution, operands, self._symbols),
            self._to_latex(value),
        ]
        line = f"{self._to_latex(name)} &= " + " = ".join(filter(None, latex_parts))
        if label:
            line += " && " + latex.format_command("text", label)
        self._latex_lines.append(line)

    def add_rounding_note(self) -> None:
        """Add a note if any value so far was rounded."""
        if self._is_rounded:
            self.add_text("Long numbers may be rounded, so last digits may not add up.")

    def _format_cell(self, value: Decimal | str) -> str:
        """Format value, and record whether that rounds it. Text is unchanged."""
        if isinstance(value, str):
            return value
        if get_decimal_context(self._max_digits).plus(value) == value:
            return format_number(value, MAX_EXACT_DIGITS)
        self._is_rounded = True
        return format_number(value, ROUNDED_DIGITS)

    def _format_operand(self, name: str) -> str:
        """Format name's value, in parentheses where needed: (-4)**2 is not -4**2."""
        number = self._format_cell(self._values.get(name, name))
        return f"({number})" if "-" in number or "e" in number else number

    def _to_latex(self, token: str) -> str:
        return latex.format_token(token, self._symbols)

    def __repr__(self) -> str:
        equations = [line for line in self._text_lines if isinstance(line, Equation)]
        widths = _measure_column_widths(equations)
        lines = []
        for line in self._text_lines:
            if isinstance(line, Equation):
                line = " ".join(map(str.ljust, line, widths, strict=True)).rstrip()
            lines.append(line)
        return "\n".join(lines)

    def _repr_latex_(self) -> str:
        return latex.format_aligned_block(self._latex_lines)


def _measure_column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    columns = zip(*rows, strict=True)
    return [max(map(len, column)) for column in columns]
