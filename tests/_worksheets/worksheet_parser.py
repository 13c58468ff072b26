"""Parse a worksheet's text into exact numbers."""

import re
from fractions import Fraction

NUMBER_PATTERN = r"\d+\.?\d*(?:e[-+]\d+)?"


def evaluate_exactly(expression):
    """Evaluate a printed expression in fractions."""
    return eval(re.sub(NUMBER_PATTERN, r"F('\g<0>')", expression), {"F": Fraction})


def parse_equations(worksheet):
    """Return {name: (substitution, value)} for the equations that show both."""
    rows = [re.split(r" += ", line) for line in repr(worksheet).splitlines()]
    return {
        row[0].split(")")[-1].strip(): (row[2], row[3])
        for row in rows
        if len(row) == 4 and not row[0].startswith("Given")
    }


def parse_table(worksheet):
    """Return the rows of the examples, and the sums."""
    _, *lines = repr(worksheet).split("\n\n")[1].splitlines()
    cells = [line.split()[1:] for line in lines if "..." not in line]
    *rows, sums = (list(map(evaluate_exactly, row)) for row in cells)
    return rows, sums
