"""A laser network as a reservoir for NARMA10, beside a linear control.

The input modulates the light of one laser. That light reaches each of 63 others along two paths of
random length, so each of them mixes two past inputs. Only the readout is trained.
"""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import laserchorus

STEPS, LASERS, STEP_NS, READINGS = 3000, 64, 0.025, 4
TRAIN, TEST = slice(100, 2200), slice(2200, STEPS)

random = np.random.default_rng(1)
u = random.uniform(0, 0.5, STEPS)
y = np.zeros(STEPS + 1)
for t in range(9, STEPS):
    y[t + 1] = 0.3 * y[t] + 0.05 * y[t] * y[t - 9 : t + 1].sum() + 1.5 * u[t - 9] * u[t] + 0.1
target = y[1:]

network = laserchorus.Network(
    # Each link is [from, to, weight, delay_ns, phase_rad].
    links=[
        [1, laser, 0.5, STEP_NS * random.integers(1, 13), random.uniform(-1, 1)]
        for laser in range(2, LASERS + 1)
        for _ in range(2)
    ],
    current_factor=[4.0] + [1.05] * (LASERS - 1),
    linewidth_enhancement=2,
    injection_per_ns=80,
    hold_ns=STEP_NS,
    sample_ns=STEP_NS / READINGS,
    duration_ns=(STEPS + 1) * STEP_NS,
    quantity="intensity",
    kind="integrating",
    record=range(2, LASERS + 1),
)
drive = np.zeros((STEPS, LASERS))
drive[:, 0] = 4 * (u - 0.25)
# The shortest path takes one step, so an input's readings are those of the step after it.
readings = laserchorus.simulate(network, drive)[1 + READINGS :].reshape(STEPS, -1)
past_inputs = np.column_stack([np.roll(u, lag) for lag in range(50)])


def held_out_error(features: NDArray[np.floating]) -> float:
    readout = make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 2, 6)))
    guess = readout.fit(features[TRAIN], target[TRAIN]).predict(features[TEST])
    return float(np.mean((guess - target[TEST]) ** 2) / np.var(target[TEST]))


print("Normalised mean squared error, held out")
print(f"lasers:                      {held_out_error(readings.astype(float)):.3f}")
print(f"no lasers (last 50 inputs):  {held_out_error(past_inputs):.3f}")
