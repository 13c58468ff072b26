"""Four learning rates, on either side of max_alpha."""

import warnings

from linreg import by_hand, gradient_descent, max_alpha, plot_descent, plot_step

# The last run diverges on purpose. Its summary says so, so hide the warning.
warnings.simplefilter("ignore", RuntimeWarning)

x, y = [1, 2], [300, 500]
print(f"For this x, gradient descent converges at any alpha below {max_alpha(x):.5f}.")

for name, alpha, num_iters, description in [
    ("too_small", 0.003, 30, "The cost falls, but convergence is slow."),
    ("good", 0.26, None, "No step overshoots, and the run converges."),
    ("oscillating", 0.55, 12, "Each step overshoots, but by less than the one before."),
    ("diverging", 0.62, 30, "Each step overshoots by more than the one before."),
]:
    # From this start the steps of an oscillation do not overlap in the plot.
    start = (-100, 450) if name == "oscillating" else (0, 0)
    run = gradient_descent(x, y, *start, alpha, num_iters)
    print(f"\nalpha = {alpha}, from (w, b) = {start}. {description}")
    print("w goes", *(f"{w:.1f}," for w, _ in run.p_history[:5]), "...")
    print(run)
    plot_descent(run).save(f"alpha_{name}.svg")
    print(f"Saved the plot as alpha_{name}.svg in the current directory.")

print("\nThe first step of that last run overshoots so far that J increases:\n")
print(by_hand(x, y, w=0, b=0, alpha=0.62))
plot_step(x, y, w=0, b=0, alpha=0.62).save("overshoot.svg")
print("\nSaved the plot as overshoot.svg in the current directory.")
