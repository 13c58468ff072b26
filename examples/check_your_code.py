"""Three functions to repair. Each has one mistake: fix it, and run this again."""

from linreg import check, compute_gradient

type Column = list[float]


def my_cost(x: Column, y: Column, w: float, b: float) -> float:
    m = len(x)
    total = 0.0
    for i in range(m):
        total += (w * x[i] + b - y[i]) ** 2
    return 1 / 2 * m * total


def my_gradient(x: Column, y: Column, w: float, b: float) -> tuple[float, float]:
    m = len(x)
    dj_dw = dj_db = 0.0
    for i in range(m):
        error = w * x[i] + b - y[i]
        dj_dw = error * x[i]
        dj_db += error
    return dj_dw / m, dj_db / m


def my_descent(
    x: Column, y: Column, w: float, b: float, alpha: float, num_iters: int
) -> tuple[float, float]:
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(x, y, w, b)
        w = w - alpha * dj_dw
        dj_dw, dj_db = compute_gradient(x, y, w, b)
        b = b - alpha * dj_db
    return w, b


print(check.cost(my_cost), end="\n\n")
print(check.gradient(my_gradient), end="\n\n")
print(check.descent(my_descent))
