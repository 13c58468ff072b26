"""Parse a report's text, so that tests assert on values. test_report pins the text."""

import re

NUMBER_PATTERN = r"(-?[\d.]+(?:e[-+]\d+)?|-?inf|nan)"


def parse_call(report):
    """Return the arguments of the reported call, as source code."""
    return re.search("With (.*?) it ", repr(report))[1]


def parse_mismatches(report):
    """Return {output name: (actual, expected)}."""
    pattern = rf"(?m)^    (\w+) = {NUMBER_PATTERN}, \D*?{NUMBER_PATTERN}( .*)?$"
    return {
        name: (float(actual), float(expected))
        for name, actual, expected, _ in re.findall(pattern, repr(report))
    }


def parse_hint_subjects(report):
    """Return the names that start each hint, such as "w and b"."""
    return re.findall(r"(?m)^- (\w+(?: and \w+)*): ", repr(report))


def parse_expressions(report):
    """Return {output name: the function's traced expression}."""
    return dict(
        re.findall(r"(?m)^actual: +(?:in iteration 1, )?(\w+) = (.*)", repr(report))
    )


def parse_iteration_counts(report):
    """Return the iterations that a descent ran on the three test cases."""
    match = re.search(r"(\d+), (\d+) and (\d+) \w+, not 10, 10 and 20", repr(report))
    return tuple(map(int, match.groups()))


def parse_max_alpha(report):
    return float(re.search(r"must be below (\S+)\. ", repr(report))[1])


def parse_data_differences(report):
    """Return each listed property of the user data."""
    return re.findall(r"(?m)^- ((?:x has|y has|x and y have) .*)\.$", repr(report))


def parse_conversion(report):
    """Return the assignments that convert the user data."""
    return re.findall(r"(?m)^    ([xy] = .*)", repr(report))


def has_gradient_hint(report):
    return "run check.gradient" in repr(report)


def is_timeout(report):
    return "it times out" in repr(report)


def is_first_step_correct(report):
    return "Its first iteration is correct" in repr(report)
