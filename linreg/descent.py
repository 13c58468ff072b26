"""Lesson 3: gradient descent, which lowers the cost by stepping against the gradient.

A step is one update of w and b. Each iteration of the loop takes one step.
"""

# The steps need only the gradient. The cost is recorded so that you can watch it fall.
# To use a compute_cost and a compute_gradient of your own, leave these two
# imports out when you paste this file. Otherwise they replace yours.
from linreg.cost import compute_cost
from linreg.gradient import compute_gradient


def gradient_descent(
    x: list[float], y: list[float], w: float, b: float, alpha: float, num_iters: int
) -> tuple[float, float, list[float], list[tuple[float, float]]]:
    """Minimize the cost from this w and b. The learning rate alpha scales each step.

        repeat until convergence:
            w ← w - α · ∂J/∂w                                  (5)
            b ← b - α · ∂J/∂b

    Convergence means that w and b have reached the minimum. A common stopping rule
    is that both partial derivatives are near 0: examples/feature_scaling.py tries it.
    This loop just runs num_iters iterations, which some courses call epochs.

    The step is proportional to the gradient, so it shrinks near the minimum. A step
    of fixed length would oscillate around it.

    The update is simultaneous because the gradient describes one point. Computing
    ∂J/∂b after updating w is another method, coordinate descent. It usually converges
    too, so the bug goes unnoticed.

    >>> w, b, J_history, p_history = gradient_descent([1, 2], [300, 500], 0, 0, 0.01, 1)
    >>> w, b
    (6.5, 4.0)
    """
    J_history = []
    p_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(x, y, w, b)  # (3) and (4)

        # Both derivatives come from the old w and b: the update is simultaneous.
        w = w - alpha * dj_dw  # (5)
        b = b - alpha * dj_db  # (5)

        J_history.append(compute_cost(x, y, w, b))  # (2)
        p_history.append((w, b))
    return w, b, J_history, p_history
