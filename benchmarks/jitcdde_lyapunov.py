"""The largest Lyapunov exponent by JiTCDDE, as a CSV row of tests/analysis/jitcdde.csv.

    python benchmarks/jitcdde_lyapunov.py paper 200
    python benchmarks/jitcdde_lyapunov.py feedback 1000

The time is the processor time of the integration alone, without compiling.
"""

import sys
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from jitcdde import jitcdde_lyap, t, y

ROOT = Path(__file__).parent.parent
NETWORKS = {"paper": "presets/paper.toml", "feedback": "examples/feedback.toml"}

# Both networks have the default lasers. Times are in ns.
GAIN, TRANSPARENCY, SATURATION = 1.5e-5, 1.5e8, 5e-7
LOSS, CARRIER_LIFETIME, ALPHA, CURRENT = 500.0, 2.0, 5.0, 1.503409090909091
THRESHOLD = TRANSPARENCY + LOSS / GAIN
# Units that bring the field, and the carriers above threshold, near 1.
PHOTONS, CARRIERS = 90778.69, 1.513e6
INTERVAL_NS = 0.5
PARTS = 10


def equations(network: dict[str, Any]) -> Iterator[Any]:
    weight = network["injection_per_ns"] * np.exp(-1j * network["phase_rad"])
    then = t - network["delay_ns"]
    for j, column in enumerate(np.transpose(network["adjacency"])):
        real, imaginary = y(3 * j), y(3 * j + 1)
        carriers = THRESHOLD + CARRIERS * y(3 * j + 2)
        photons = PHOTONS * (real**2 + imaginary**2)
        gain = GAIN * (carriers - TRANSPARENCY) / (1 + SATURATION * photons)
        net = (gain - LOSS) / 2
        heard = [sum(y(3 * int(m) + i, then) for m in np.flatnonzero(column)) for i in (0, 1)]
        yield (net * (real - ALPHA * imaginary) + weight.real * heard[0] - weight.imag * heard[1])
        yield (net * (imaginary + ALPHA * real) + weight.real * heard[1] + weight.imag * heard[0])
        yield ((CURRENT * THRESHOLD - carriers) / CARRIER_LIFETIME - gain * photons) / CARRIERS


def main(name: str, duration_ns: float) -> None:
    network = tomllib.loads((ROOT / NETWORKS[name]).read_text())["network"]
    delay_ns = network["delay_ns"]
    system = jitcdde_lyap(
        list(equations(network)),
        n_lyap=1,
        delays=[0, delay_ns],
        simplify=False,
        verbose=False,
    )
    system.compile_C(simplify=False)
    phases = np.random.default_rng(1).normal(0, 0.1, len(network["adjacency"]))
    system.constant_past([v for p in phases for v in (np.cos(p), np.sin(p), 1.0)])
    system.set_integration_parameters(rtol=1e-4, atol=1e-4, first_step=1e-3, max_step=0.1)

    began = time.process_time()
    system.integrate_blindly(2 * delay_ns, 0.002)
    system.initial_discontinuities_handled = True
    times = np.arange(system.t + INTERVAL_NS, duration_ns, INTERVAL_NS)
    results = [system.integrate(at) for at in times]
    seconds = time.process_time() - began

    local = np.array([(exponents[0], span) for _, exponents, span in results])
    settled = np.array_split(local[times > duration_ns / 5], PARTS)
    parts = [np.average(part[:, 0], weights=part[:, 1]) for part in settled]
    error = np.std(parts, ddof=1) / np.sqrt(PARTS)
    print(f"{NETWORKS[name]},{duration_ns:g},{np.mean(parts):.3f},{error:.3f},{seconds:.2f}")


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
