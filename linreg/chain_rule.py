"""Lesson 4: the chain rule, which is where formulas (3) and (4) come from.

This lesson takes one example and uses the school notation y = m·x + b, so two
letters change their meaning:

    m       is the slope (w so far), not the number of examples
    y       is the prediction (f so far), not the observed value
    target  is the observed value. Some write-ups call it y_hat, but elsewhere
            that name means the prediction.

h is the squared error of that one example. dh/dm and dh/db are its partial
derivatives: each is the rate of change of h as only m, or only b, grows.

J is half the mean of h over all the examples. So the partial derivative ∂J/∂w is half
the mean of dh/dm = 2u·x, and ∂J/∂b is half the mean of dh/db = 2u. The half cancels
the 2, which leaves (3) and (4). A loop on the mean squared error keeps the 2, so its
learning rate α acts as 2α does on J.

Some write-ups use the residual, target - y, in place of the error. Then du/dy = -1
and u changes sign too, so the two minus signs cancel and the gradient is the same.
"""

from dataclasses import dataclass

from linreg._utils.validation import (
    EXAMPLE_HINTS,
    PARAMETER_HINTS,
    validate_alpha,
    validate_scalar,
)
from linreg._worksheets.derivation import WorksheetReprMixin


def derive(x: float, target: float, m: float, b: float) -> Derivation:
    """Find dh/dm and dh/db for h = (m·x + b - target)², by the chain rule.

    Print the result, or end a notebook cell with it, to see each calculation.

    >>> d = derive(x=2, target=7, m=1, b=1)
    >>> d.h, d.dh_dm, d.dh_db
    (16.0, -16.0, -8.0)
    """
    x = validate_scalar("x", x, EXAMPLE_HINTS)
    target = validate_scalar("target", target, EXAMPLE_HINTS)
    m = validate_scalar("m", m, PARAMETER_HINTS)
    b = validate_scalar("b", b, PARAMETER_HINTS)

    # 1. Forward: m and b determine y, y determines u, and u determines h.
    y = m * x + b
    u = y - target
    h = u * u

    # 2. Local derivatives: each line above, differentiated on its own.
    dy_dm = x
    dy_db = 1.0
    du_dy = 1.0
    dh_du = 2 * u

    # 3. Chain: multiply the local derivatives, from h back to m and to b.
    dh_dy = dh_du * du_dy
    dh_dm = dh_dy * dy_dm
    dh_db = dh_dy * dy_db

    return Derivation(
        x, target, m, b, y, u, h, dy_dm, dy_db, du_dy, dh_du, dh_dy, dh_dm, dh_db
    )


@dataclass(frozen=True, repr=False)
class Derivation(WorksheetReprMixin):
    """Every value that derive was given or computed."""

    x: float
    target: float
    m: float
    b: float
    y: float
    u: float
    h: float
    dy_dm: float
    dy_db: float
    du_dy: float
    dh_du: float
    dh_dy: float
    dh_dm: float
    dh_db: float

    def update(self, alpha: float) -> tuple[float, float]:
        """Return (m, b) after one step at the learning rate alpha.

        Some write-ups leave alpha out. That is alpha = 1, which multiplies the
        error u by -(1 + 2x²) in every iteration, and so never converges.

        >>> derive(x=2, target=7, m=1, b=1).update(alpha=0.05)
        (1.8, 1.4)
        """
        alpha = validate_alpha(alpha)

        # 4. Update: move each parameter against its derivative.
        return self.m - alpha * self.dh_dm, self.b - alpha * self.dh_db
