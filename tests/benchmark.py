"""Time every public call, and compare with baselines: python3 -m tests.benchmark

It needs the dev dependency group, Linux and a few minutes. The data is synthetic.
Each time is the minimum of five rounds, in which the compared calls alternate.
"of bare" is linreg's speed on arrays, as a fraction of the lesson's loop on lists.
"""

import contextlib
import io
import platform
import statistics
import subprocess
import sys
import timeit
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

import linreg
from linreg import check

ROUND_COUNT = 5
MIN_ROUND_SECONDS = 0.03
SIZES = 10, 1000, 100_000, 1_000_000


def compute_loop_cost(x, y, w, b):
    """Return formula (2) as courses compute it, by indexing NumPy arrays."""
    m = x.shape[0]
    total = 0
    for i in range(m):
        f_wb = w * x[i] + b
        total += (f_wb - y[i]) ** 2
    return total / (2 * m)


def compute_loop_gradient(x, y, w, b):
    m = x.shape[0]
    dj_dw = dj_db = 0
    for i in range(m):
        f_wb = w * x[i] + b
        dj_dw += (f_wb - y[i]) * x[i]
        dj_db += f_wb - y[i]
    return dj_dw / m, dj_db / m


def compute_vectorized_cost(x, y, w, b):
    error = w * x + b - y
    return error @ error / (2 * len(x))


def compute_vectorized_gradient(x, y, w, b):
    error = w * x + b - y
    return error @ x / len(x), error.sum() / len(x)


def run_descent(cost_function, gradient_function, x, y, w, b, alpha, num_iters):
    J_history = []
    p_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = gradient_function(x, y, w, b)
        w, b = w - alpha * dj_dw, b - alpha * dj_db
        J_history.append(cost_function(x, y, w, b))
        p_history.append((w, b))
    return w, b, J_history, p_history


run_loop_descent = partial(run_descent, compute_loop_cost, compute_loop_gradient)

# The course loop and the vectorized version of each function.
BASELINES = {
    "compute_cost": (compute_loop_cost, compute_vectorized_cost),
    "compute_gradient": (compute_loop_gradient, compute_vectorized_gradient),
    "gradient_descent": (
        run_loop_descent,
        partial(run_descent, compute_vectorized_cost, compute_vectorized_gradient),
    ),
}

# A correct function, and one with an unknown mistake, which takes the longest search.
CHECKED_FUNCTIONS = {
    "cost": (compute_loop_cost, lambda *args: 3 * compute_loop_cost(*args)),
    "gradient": (
        compute_loop_gradient,
        lambda x, y, w, b: compute_loop_gradient(x, y, b, w),
    ),
    "step": (
        lambda *args: run_loop_descent(*args, 1),
        lambda *args: run_loop_descent(*args, 3),
    ),
    "descent": (
        run_loop_descent,
        lambda x, y, w, b, alpha, n: run_loop_descent(x, y, w, b, alpha / n, n),
    ),
}


def generate_data(m):
    rng = np.random.default_rng(m)
    x = np.linspace(-1, 3, m) + rng.normal(0, 0.1, m)
    return x, 2.5 * x + rng.normal(4, 1, m)


def measure_seconds(*calls):
    """Return the time of each of calls."""
    repeat_counts = [
        max(1, int(MIN_ROUND_SECONDS / timeit.timeit(call, number=1))) for call in calls
    ]
    schedule = list(zip(calls, repeat_counts, strict=True))
    rounds = [
        [timeit.timeit(call, number=count) / count for call, count in schedule]
        for _ in range(ROUND_COUNT)
    ]
    return [min(times) for times in zip(*rounds, strict=True)]


def measure_in_subprocess(code):
    """Return the number that code prints. -E keeps bytecode caching enabled."""
    return float(subprocess.check_output([sys.executable, "-E", "-c", code]))


def print_row(label, *cells):
    print(f"{label:50}", *(f"{cell:>12}" for cell in cells), flush=True)


def print_header(label, *cells):
    print()
    print_row(label, *cells)


def format_milliseconds(seconds):
    return f"{1000 * seconds:.4g} ms"


def print_scaling_row(label, calls):
    times = measure_seconds(*calls)
    print_row(label, *map(format_milliseconds, times), f"{times[-1] / times[-2]:.1f}x")


def render_displays(result):
    """Call every display method that a notebook would."""
    names = "__repr__", "_repr_latex_", "_repr_svg_", "_repr_html_"
    return [getattr(result, name)() for name in names if hasattr(result, name)]


def compare_with_baselines(name, m, num_iters=None):
    x, y = generate_data(m)
    scalars = (0.3, 0.5) if num_iters is None else (0.3, 0.5, 0.01, num_iters)
    lists = x.tolist(), y.tolist()
    containers = (x, y), lists, (pd.Series(x), pd.Series(y)), (x[:, None], y[:, None])
    loop, vectorized = (
        partial(function, x, y, *scalars) for function in BASELINES[name]
    )
    public_function = getattr(linreg, name)
    calls = [partial(public_function, *data, *scalars) for data in containers]
    calls += [vectorized, partial(public_function.__wrapped__, *lists, *scalars)]

    def flatten_result(result):
        return np.hstack([np.ravel(part) for part in result]) if num_iters else result

    expected = flatten_result(loop())
    for call in calls:
        np.testing.assert_allclose(flatten_result(call()), expected, rtol=1e-8)
    loop_time, *times, lesson_time = measure_seconds(loop, *calls)
    print_row(
        f"{name}, m={m:,}" + (f", {num_iters:,} iterations" if num_iters else ""),
        format_milliseconds(loop_time),
        format_milliseconds(times[0]),
        *(f"{loop_time / time:.2f}x" for time in times),
        f"{lesson_time / times[0]:.2f}",
    )


def benchmark_baselines():
    columns = "loops linreg arrays lists Series columns vectorized".split()
    print_header("Speedup over the course loops", *columns, "of bare")
    for m, num_iters in (
        (2, 10_000),
        (17, 1000),
        (100, 40),
        (100, 1000),
        (1000, 100),
        (20_000, 100),
        (70_000, 40),
        (100_000, 10),
    ):
        compare_with_baselines("gradient_descent", m, num_iters)
    for name in "compute_cost", "compute_gradient":
        for m in 2, 100, 1000, 70_000, 1_000_000:
            compare_with_baselines(name, m)


def build_calls(m):
    """Return every call whose time depends on m, by label."""
    x, y = generate_data(m)
    lists = x.tolist(), y.tolist()
    descend = partial(linreg.gradient_descent, x, y, 0, 0)
    run = descend(0.01, 10)
    expected = statistics.linear_regression(*lists)
    np.testing.assert_allclose(linreg.fit(x, y)[:2], expected)

    def display_result(function, *args):
        return lambda: render_displays(function(*args))

    return {
        "compute_cost": partial(linreg.compute_cost, x, y, 0.3, 0.5),
        "compute_gradient": partial(linreg.compute_gradient, x, y, 0.3, 0.5),
        "gradient_descent, 10 iterations": partial(descend, 0.01, 10),
        "gradient_descent, until convergence": partial(descend, 0.5),
        "fit": partial(linreg.fit, x, y),
        "statistics.linear_regression": partial(statistics.linear_regression, *lists),
        "max_alpha": partial(linreg.max_alpha, x),
        "standardize": partial(linreg.standardize, x),
        "predict": partial(run.predict, x),
        "fit, displayed": display_result(linreg.fit, x, y),
        # A Descent caches its least-squares solution, so each call uses a new copy.
        "Descent, displayed": display_result(replace, run),
        "plot_descent, displayed": display_result(
            lambda: linreg.plot_descent(replace(run))
        ),
        "plot_history, 11 entries, displayed": display_result(
            linreg.plot_history, x, y, [run.start, *run.p_history]
        ),
        "by_hand, displayed": display_result(linreg.by_hand, x, y, 0.3, 0.5, 0.1),
        "plot_step, displayed": display_result(linreg.plot_step, x, y, 0.3, 0.5, 0.1),
        "check.gradient, on user data": display_result(
            check.gradient, compute_vectorized_gradient, x, y
        ),
    }


def benchmark_example_counts():
    print_header("Time by example count", *(f"{m:,}" for m in SIZES), "last 10x")
    calls_by_size = [build_calls(m) for m in SIZES]
    for label in calls_by_size[0]:
        print_scaling_row(label, [calls[label] for calls in calls_by_size])


def benchmark_iteration_counts():
    print_header("Time by iteration count", *(f"{n:,}" for n in SIZES), "last 10x")
    x, y = generate_data(2)
    calls = [partial(linreg.gradient_descent, x, y, 0, 0, 1e-6, n) for n in SIZES]
    print_scaling_row("gradient_descent, m=2", calls)
    runs = [call() for call in calls]
    print_scaling_row(
        "plot_descent", [partial(linreg.plot_descent, run) for run in runs]
    )


def benchmark_history_lengths():
    x, y = generate_data(3000)
    lengths = 10, 1000, 20_000, 200_000
    print_header(
        "plot_history by entry count, m=3,000", *(f"{n:,}" for n in lengths), "last 10x"
    )
    arrays = [np.random.default_rng(n).normal(3, 1, (n, 2)) for n in lengths]
    for label, convert in {
        "pairs of floats": np.ndarray.tolist,
        "an (n, 2) array": np.copy,
        "pairs of float32 scalars": lambda array: list(map(tuple, array.astype("f4"))),
        "pairs of one-element arrays": lambda array: list(
            map(tuple, array[:, :, None])
        ),
    }.items():
        calls = [partial(linreg.plot_history, x, y, convert(array)) for array in arrays]
        print_scaling_row(label, calls)


def benchmark_checks():
    print_header("Time to check", "correct", "unknown", "first call")
    for kind, functions in CHECKED_FUNCTIONS.items():
        calls = [partial(getattr(check, kind), function) for function in functions]
        first_time = timeit.timeit(calls[1], number=1)
        times = *measure_seconds(*calls), first_time
        print_row(f"check.{kind}", *map(format_milliseconds, times))


def benchmark_derive():
    derive = partial(linreg.chain_rule.derive, 2, 7, 1, 1)
    times = measure_seconds(derive, derive().__repr__, derive()._repr_latex_)
    print_header("derive; as text; as LaTeX", *map(format_milliseconds, times))


def benchmark_import():
    code = "from time import perf_counter as t; s = t(); import {}; print(t() - s)"
    times = [
        min(measure_in_subprocess(code.format(name)) for _ in range(ROUND_COUNT))
        for name in ["linreg", "numpy"]
    ]
    cells = *map(format_milliseconds, times), f"{times[0] / times[1]:.2f}"
    print_row("import linreg; import numpy; ratio", *cells)


def benchmark_memory():
    for m, num_iters, targets in [
        (2, 1_000_000, "run"),
        (2, 1_000_000, "w, b, J, p"),  # unpacking copies the two histories
        (1_000_000, 1, "run"),
    ]:
        # Read VmHWM, as ru_maxrss would include the memory of the parent process.
        peak_kibibytes = measure_in_subprocess(
            f"from linreg import gradient_descent; x = range({m})\n"
            f"{targets} = gradient_descent(x, x, 0, 0, 1e-13, {num_iters})\n"
            "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
        )
        label = f"Peak, m={m:,}, {num_iters:,} iterations: {targets}"
        print_row(label, f"{peak_kibibytes * 1024e-6:.0f} MB")


def main():
    print(f"Python {platform.python_version()}, NumPy {np.__version__}")
    benchmark_baselines()
    benchmark_example_counts()
    benchmark_iteration_counts()
    benchmark_history_lengths()
    benchmark_checks()
    benchmark_derive()
    benchmark_import()
    benchmark_memory()


if __name__ == "__main__":
    with contextlib.redirect_stderr(io.StringIO()):  # discards the progress lines
        main()
