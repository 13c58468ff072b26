"""Linear regression on two houses: one step by hand, a full run and a prediction."""

from linreg import by_hand, gradient_descent, plot_descent, plot_step

# The two houses from Andrew Ng's machine learning course.
x = [1, 2]  # size, in thousands of square feet
y = [300, 500]  # price, in thousands of dollars
x_label = "size (1000 sq ft)"
y_label = "price ($1000)"

print("Start with w = 0, b = 0, and compute one step by hand.\n")
print(by_hand(x, y, w=0, b=0, alpha=0.01))
print("\nBoth partial derivatives are negative, so w and b increase. The cost falls.")

print("\nNow repeat it. The steps shrink with the gradient:")
run = gradient_descent(x, y, w=0, b=0, alpha=0.01, num_iters=10_000, print_every=2000)
print(f"\n{run}")

w, b, J_history, p_history = run
first_cost, last_cost = J_history[0], J_history[-1]
print(f"\nThe cost fell from {first_cost:,.0f} after iteration 1 to {last_cost:.2g}.")
prediction = w * 1.2 + b
print(
    f"A house of 1,200 square feet has a predicted price of ${1000 * prediction:,.0f}."
)

# A larger alpha makes a single step long enough to see.
plot_step(x, y, w=0, b=0, alpha=0.1, x_label=x_label, y_label=y_label).save("step.svg")
plot_descent(run, x_label=x_label, y_label=y_label).save("descent.svg")
print("Saved the plots as step.svg and descent.svg in the current directory.")
