"""Other solvers on the benchmark's workload. Each maps drives to |E_8| every 10 ps."""

import tomllib
import types
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from workload import PAPER, Array

Solver = Callable[[Array], Array]

ADJACENCY = np.array(tomllib.loads(PAPER.read_text())["network"]["adjacency"], np.float32)
LINK = complex(6.7 * np.exp(-1.0663807668j))
FIELD, CARRIERS, PUMP = 90778.69**0.5, 1.848463e8, 1.378125e8


def numba_solver(steps_per_row: int, noise: bool = False, double: bool = False) -> Solver:
    """The double-precision peer is the same source with its one type changed."""
    source = (Path(__file__).parent / "numba_network.py").read_text()
    module = types.ModuleType("numba_network")
    exec(source.replace("F = np.float32", "F = np.float64") if double else source, vars(module))
    run, random = module.compile_network(noise), np.random.default_rng(0)
    return lambda drive: run(drive.astype(module.F, copy=False), steps_per_row, random)


def slope(field: Any, carriers: Any, injected: Any) -> tuple[Any, Any]:
    photons = field.real**2 + field.imag**2
    gain = 1.5e-5 * (carriers - 1.5e8) / (1 + 5e-7 * photons)
    return (0.5 + 2.5j) * (gain - 500) * field + injected, PUMP - carriers / 2 - gain * photons


def rk4_step(field: Any, carriers: Any, injected: Any, h: float) -> tuple[Any, Any, Any]:
    """Takes the injection at the step's start, middle and end. Also gives the middle's field."""
    e1, n1 = slope(field, carriers, injected[0])
    e2, n2 = slope(field + h / 2 * e1, carriers + h / 2 * n1, injected[1])
    e3, n3 = slope(field + h / 2 * e2, carriers + h / 2 * n2, injected[1])
    e4, n4 = slope(field + h * e3, carriers + h * n3, injected[2])
    end = field + h / 6 * (e1 + 2 * (e2 + e3) + e4)
    return end, carriers + h / 6 * (n1 + 2 * (n2 + n3) + n4), (field + end) / 2 + h / 8 * (e1 - e4)


def numpy_solver(steps_per_row: int) -> Solver:
    def solve(drive: Array) -> Array:
        field = np.full((len(drive), 8), FIELD, np.complex64)
        carriers = np.full(field.shape, CARRIERS, np.float32)
        history = np.full((9 * steps_per_row, 3, *field.shape), FIELD, np.complex64)
        samples = []
        for step in range(drive.shape[1] * steps_per_row):
            slot = history[step % len(history)]
            injected = slot @ ADJACENCY * (LINK * (1 + drive[:, step // steps_per_row]))
            slot[0] = field
            field, carriers, slot[1] = rk4_step(field, carriers, injected, 0.1 / steps_per_row)
            slot[2] = field
            if (step + 1) % (steps_per_row // 10) == 0:
                samples.append(abs(field[:, 7]))
        return np.stack(samples, axis=1)

    return solve


def compile_jax(steps_per_row: int) -> Any:
    """`vmap` over runs, and `scan` over delays and the steps within each."""
    import jax
    import jax.numpy as jnp

    def step(state: Any, injected: Any) -> tuple[Any, Any]:
        end, carriers, middle = rk4_step(state[0], state[1], injected, 0.1 / steps_per_row)
        return (end, carriers), jnp.stack([state[0], middle, end])

    def one_delay(carried: Any, rows: Any) -> tuple[Any, Any]:
        weights = LINK * (1 + jnp.repeat(rows, steps_per_row, axis=0))
        heard = jnp.matmul(carried[1], ADJACENCY, precision="highest")
        state, history = jax.lax.scan(step, carried[0], heard * weights[:, None])
        every = steps_per_row // 10
        return (state, history), abs(history[every - 1 :: every, 2, 7])

    def one_run(drive: Any) -> Any:
        state = (jnp.full(8, FIELD, jnp.complex64), jnp.full(8, CARRIERS, jnp.float32))
        history = jnp.full((9 * steps_per_row, 3, 8), FIELD, jnp.complex64)
        delays = jnp.pad(drive, ((0, -len(drive) % 9), (0, 0))).reshape(-1, 9, 8)
        return jax.lax.scan(one_delay, (state, history), delays)[1].ravel()[: 10 * len(drive)]

    return jax.jit(jax.vmap(one_run))


def jax_solver(steps_per_row: int) -> Solver:
    compiled = compile_jax(steps_per_row)
    return lambda drive: np.asarray(compiled(drive))


def jitcdde_solver(tolerance: float) -> Solver:
    """The state is scaled to about 1, and the drive is a parameter that changes with each row."""
    import symengine
    from jitcdde import jitcdde, t, y

    weights = symengine.symbols("w0:8")
    rates = []
    for j in range(8):
        re, im, carriers = y(3 * j), y(3 * j + 1), CARRIERS * y(3 * j + 2)
        photons = FIELD**2 * (re**2 + im**2)
        gain = 1.5e-5 * (carriers - 1.5e8) / (1 + 5e-7 * photons)
        sources = [int(m) for m in np.flatnonzero(ADJACENCY[:, j])]
        u, v = (sum(y(3 * m + part, t - 0.9) for m in sources) for part in (0, 1))
        rates += [
            (gain - 500) / 2 * (re - 5 * im) + weights[j] * (LINK.real * u - LINK.imag * v),
            (gain - 500) / 2 * (im + 5 * re) + weights[j] * (LINK.real * v + LINK.imag * u),
            (PUMP - carriers / 2 - gain * photons) / CARRIERS,
        ]
    solver = jitcdde(rates, control_pars=weights, max_delay=0.9, verbose=False)
    solver.compile_C(simplify=False)

    def one_run(drive: Array) -> list[float]:
        solver.purge_past()
        solver.constant_past([1, 0, 1] * 8)
        solver.set_integration_parameters(atol=tolerance, rtol=tolerance, first_step=1e-3)
        samples = []
        for row, values in enumerate(drive):
            solver.set_parameters(*(1 + values.astype(float)))
            # Its last step has overshot the end of the row, so that is cut back first.
            solver.jump(np.zeros(24), row / 10, width=1e-7, forward=False)
            for sample in range(1, 11):
                state = solver.integrate(row / 10 + sample / 100)
                samples.append(FIELD * np.hypot(state[21], state[22]))
        return samples

    def solve(drive: Array) -> Array:
        with warnings.catch_warnings(action="ignore"):
            return np.array([one_run(one) for one in drive])

    return solve
