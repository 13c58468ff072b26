"""Lesson 1: the cost function, one number that says how badly a line fits.

In linear regression with one variable, the model is a line with slope w and
intercept b:

    f(x) = w·x + b                                             (1)

There are m examples. Example i has the input x[i] and the observed value y[i].
Its error is f(x[i]) - y[i]. Its residual is the same with the opposite sign.
"""


def compute_cost(x: list[float], y: list[float], w: float, b: float) -> float:
    """Return the cost J, half the mean squared error (MSE) of w*x + b against y.

                  1   m-1
        J(w, b) = --   Σ  (f(x[i]) - y[i])²                    (2)
                  2m  i=0

    Squaring makes positive and negative errors count the same. The 2 in 2m cancels
    the 2 that comes from differentiating a square. The line with the lowest cost is
    called the least-squares line.

    The cost is in squared units of y, so 2e9 can be a good fit to house prices.
    The root mean squared error (RMSE), √(2J), is in the units of y.

    >>> compute_cost([1, 2], [300, 500], w=0, b=0)
    85000.0
    """
    m = len(x)
    total = 0.0
    for i in range(m):
        f_wb = w * x[i] + b  # (1)
        error = f_wb - y[i]
        total += error * error
    return total / (2 * m)  # (2)
