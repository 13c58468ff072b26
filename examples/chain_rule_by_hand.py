"""Derive the gradient, check it three ways, and see why the update needs alpha."""

from statistics import fmean

from linreg import chain_rule, compute_cost, compute_gradient

print("One example in full. Here m is the slope and y is the prediction.\n")
print(chain_rule.derive(x=2, target=7, m=1, b=1))

x, y = [1, 2], [300, 500]
w, b = 3, 5
print(f"\nThree ways to (dj_dw, dj_db) for the two houses, at w = {w}, b = {b}:")
print("   the loop:          ", compute_gradient(x, y, w, b))

derivations = [chain_rule.derive(x[i], target=y[i], m=w, b=b) for i in range(len(x))]
dj_dw = fmean(d.dh_dm for d in derivations) / 2
dj_db = fmean(d.dh_db for d in derivations) / 2
print("   the chain rule:    ", (dj_dw, dj_db))

# Without calculus: change one parameter by ±epsilon, and measure the change in cost.
epsilon = 0.001
w_difference = compute_cost(x, y, w + epsilon, b) - compute_cost(x, y, w - epsilon, b)
b_difference = compute_cost(x, y, w, b + epsilon) - compute_cost(x, y, w, b - epsilon)
dj_dw, dj_db = w_difference / (2 * epsilon), b_difference / (2 * epsilon)
print("   finite differences:", (round(dj_dw, 4), round(dj_db, 4)))

print("\nThe error u of the first example, iteration by iteration:")
for label, alpha in ("with alpha = 0.05:", 0.05), ("without (alpha = 1):", 1):
    slope, intercept = 1.0, 1.0
    errors = []
    for _ in range(5):
        d = chain_rule.derive(x=2, target=7, m=slope, b=intercept)
        errors.append(f"{d.u:8g}")
        slope, intercept = d.update(alpha)
    print(f"   {label:20}", *errors)
