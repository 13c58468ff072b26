"""Lesson 2: the gradient, which says how the cost changes as w or b grows.

The gradient is the two partial derivatives of the cost. ∂J/∂w is J's rate of change
with w while b is fixed, and ∂J/∂b is its rate of change with b while w is fixed.

chain_rule.py derives these two formulas from the cost.
"""


def compute_gradient(
    x: list[float], y: list[float], w: float, b: float
) -> tuple[float, float]:
    """Return (dj_dw, dj_db), the partial derivatives of the cost at this w and b.

        ∂J   1  m-1
        -- = -   Σ  (f(x[i]) - y[i]) · x[i]                    (3)
        ∂w   m  i=0

        ∂J   1  m-1
        -- = -   Σ  (f(x[i]) - y[i])                           (4)
        ∂b   m  i=0

    Here both are negative, so a larger w and a larger b would lower the cost:

    >>> compute_gradient([1, 2], [300, 500], w=0, b=0)
    (-650.0, -400.0)
    """
    m = len(x)
    dj_dw = 0.0
    dj_db = 0.0
    for i in range(m):
        f_wb = w * x[i] + b  # (1)
        error = f_wb - y[i]
        dj_dw += error * x[i]  # the sum in (3)
        dj_db += error  # the sum in (4)
    return dj_dw / m, dj_db / m  # (3) and (4)
