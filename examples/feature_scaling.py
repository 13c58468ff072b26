"""Gradient descent converges slowly on calendar years. Feature scaling fixes that."""

from collections.abc import Sequence

from linreg import (
    compute_gradient,
    fit,
    gradient_descent,
    max_alpha,
    plot_descent,
    standardize,
)

# Synthetic data: the members of a club, year by year.
years = [2016, 2017, 2018, 2019, 2020, 2021, 2022, 2023]
members = [31, 35, 34, 41, 44, 43, 50, 54]


def count_iterations_to_stop(
    x: Sequence[float], y: Sequence[float], alpha: float
) -> int:
    """Run gradient descent until both partial derivatives are below 0.01."""
    w, b = 0.0, 0.0
    iteration_count = 0
    while True:
        dj_dw, dj_db = compute_gradient(x, y, w, b)
        if abs(dj_dw) < 0.01 and abs(dj_db) < 0.01:
            return iteration_count
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        iteration_count += 1


print(f"1. With years as x, alpha must stay below {max_alpha(years):.3g}.")
num_iters = count_iterations_to_stop(years, members, alpha=1e-7)
print(f"After {num_iters} iterations both partial derivatives are below 0.01,")
print("so this stopping rule fires. But with a badly scaled x, the gradient is small")
print("even far from the minimum.")
raw = gradient_descent(years, members, w=0, b=0, alpha=1e-7, num_iters=num_iters)
print(raw)

z, mu, sigma = standardize(years)
print(f"\n2. Feature scaling replaces x by its z-score, (year - {mu}) / {sigma:.3f}.")
print(f"Now alpha must stay below {max_alpha(z):.2g}.")
num_iters = count_iterations_to_stop(z, members, alpha=0.5)
print(f"The same rule now stops near the minimum, after {num_iters} iterations.")
scaled = gradient_descent(z, members, w=0, b=0, alpha=0.5, num_iters=num_iters)
print(scaled)
print(f"This w is per unit of z. Per year, it is w / sigma = {scaled.w / sigma:.3f}.")
prediction = scaled.predict((2025 - mu) / sigma)
print(f"A new year needs the same scaling: 2025 then gives {prediction:.0f} members.")
print(f"Left unscaled, it gives {scaled.predict(2025):,.0f}.")

print("\n3. fit does the scaling, and undoes it for you.")
run = fit(years, members)
print(run)
print(f"It predicts {run.predict(2025):.0f} members in 2025.")

plot_descent(raw, x_label="year", y_label="members").save("years_raw.svg")
plot_descent(scaled, x_label="z", y_label="members").save("years_scaled.svg")
print("\nSaved years_raw.svg and years_scaled.svg in the current directory.")
