"""Reference results in exact arithmetic, and test data."""

from fractions import Fraction

X, Y = [1, 2], [300, 500]  # the README's two houses

# Synthetic data with a badly scaled x.
YEARS, SALES = [2018, 2019, 2020, 2021, 2022], [31, 35, 34, 41, 44]
AREAS, PRICES = [1000, 1500, 2000], [300, 410, 500]


def generate_data(rng, m, std=1.0, offset=0.0):
    """Return m noisy examples of a random line. x has a mean of offset times std."""
    z = [rng.gauss(0, 1) for _ in range(m)]
    slope = rng.uniform(-3, 3)
    y = [slope * z_i + rng.gauss(2, 1) for z_i in z]
    return [std * (z_i + offset) for z_i in z], y


def generate_extreme_data(rng):
    """Return a few examples, often with a large offset or an extreme scale."""
    std = 10 ** rng.choice([rng.uniform(-1, 1), rng.uniform(-9, 9)])
    x, y = generate_data(
        rng, rng.randint(2, 6), std, rng.choice([0, 0, 1, 3, 1e3, 1e9])
    )
    scale = 10 ** rng.uniform(-6, 6)
    offset = rng.choice([0, 0, 0, 1e6, 1e12])
    return x, [scale * (y_i + offset) for y_i in y]


def compute_exact_cost(x, y, w, b):
    w, b = Fraction(w), Fraction(b)
    examples = zip(map(Fraction, x), map(Fraction, y), strict=True)
    return sum((w * x_i + b - y_i) ** 2 for x_i, y_i in examples) / (2 * len(x))


def compute_exact_solution(x, y):
    """Return the least-squares (w, b), from the normal equations."""
    x, y = list(map(Fraction, x)), list(map(Fraction, y))
    m = len(x)
    sum_xy = sum(x_i * y_i for x_i, y_i in zip(x, y, strict=True))
    w = (m * sum_xy - sum(x) * sum(y)) / (m * sum(x_i**2 for x_i in x) - sum(x) ** 2)
    return w, (sum(y) - w * sum(x)) / m


def compute_exact_distance(x, y, w, b):
    """Return the RMS distance of w*x + b from the least-squares line."""
    min_cost = compute_exact_cost(x, y, *compute_exact_solution(x, y))
    return float(2 * (compute_exact_cost(x, y, w, b) - min_cost)) ** 0.5
