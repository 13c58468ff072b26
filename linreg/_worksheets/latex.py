"""LaTeX for worksheets, limited to the subset that KaTeX and MathJax both render."""


def format_command(name: str, *arguments: str) -> str:
    r"""Return the command with this name, with each of arguments in braces.

    >>> print(format_command("frac", "1", "2"))
    \frac{1}{2}
    """
    latex = "\\" + name
    for argument in arguments:
        latex += "{" + argument + "}"
    return latex


def format_token(token: str, symbols: dict[str, str]) -> str:
    """Return the LaTeX for a name or a number. An entry in symbols overrides it."""
    if token in symbols:
        return symbols[token]
    if token.startswith("("):
        return f"({format_token(token[1:-1], symbols)})"
    if token[-1:].isdigit():
        return _format_number(token)
    if "/" in token:  # a derivative, such as dh/dm
        return format_command("frac", *token.split("/"))
    return format_command("text", token) if len(token) > 1 else token


def _format_number(literal: str) -> str:
    """Return literal with any exponent, as in 2e-07, written as a power of ten."""
    if "e" not in literal:
        return literal
    mantissa, exponent = literal.split("e")
    return mantissa + r" \times 10^{" + str(int(exponent)) + "}"


def format_formula(
    template: str, tokens: dict[str, str], symbols: dict[str, str]
) -> str:
    """Return the LaTeX for template, with each {field} replaced by tokens[field]."""
    fields = {field: format_token(token, symbols) for field, token in tokens.items()}
    latex = template.format_map(fields)
    latex = latex.replace("**", "^")
    latex = latex.replace(" * ", "*").replace("*", r" \cdot ")
    if " / " not in latex:
        return latex
    numerator, denominator = latex.split(" / ")
    return format_command("frac", numerator, denominator.strip("()"))


def format_table(rows: list[list[str]], symbols: dict[str, str]) -> str:
    """Return rows as an array, with a rule below the header and above the totals."""
    lines = []
    for row in rows:
        lines.append(" & ".join(format_token(cell, symbols) for cell in row))
    header, *body, totals = lines
    content = r" \\ \hline ".join([header, r" \\ ".join(body), totals])
    alignment = "r" * len(rows[0])
    begin = format_command("begin", "array", alignment)
    return f"{begin} {content} {format_command('end', 'array')}"


def format_aligned_block(rows: list[str]) -> str:
    """Return rows as one block of display math, aligned at their & signs."""
    content = " \\\\[4pt]\n".join(rows)
    return "$$\\begin{aligned}\n" + content + "\n\\end{aligned}$$"
