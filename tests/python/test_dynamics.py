import json
import os
import pickle
import signal
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import laserchorus
from laserchorus import Network, analyze, simulate, sweep

PAIR = Network(adjacency=1 - np.eye(2), delay_ns=0.5, duration_ns=2)
DRIVES = np.random.default_rng(1).uniform(-0.5, 0.5, (5, 10, 2))


@pytest.mark.parametrize("precision", ["single", "double"])
def test_traces_are_the_commands(command, precision):
    Path("pair.toml").write_text(PAIR.to_toml())
    np.save("drives.npy", DRIVES)
    options = f"--set run.seed=7 --set run.precision={precision} --record 2"
    command(f"simulate pair.toml --drive drives.npy {options} --out traces.npy")
    for network in (PAIR, "pair.toml"):
        traces = simulate(network, DRIVES, seed=7, precision=precision, record=[2])
        np.testing.assert_array_equal(traces, np.load("traces.npy"), strict=True)


def test_axes_are_named_as_in_the_commands_table(command):
    Path("pair.toml").write_text(PAIR.to_toml())
    command("simulate pair.toml --set detector.quantity=all --out traces.csv")
    table = pd.read_csv("traces.csv")
    network = PAIR.replace(quantity="all")
    assert ["time_ns", *network.channels] == list(table)
    np.testing.assert_allclose(network.time_ns, table["time_ns"])
    np.testing.assert_allclose(simulate(network), table[network.channels], rtol=1e-6)


def test_layout_and_type_of_a_drive_change_nothing():
    whole = np.rint(DRIVES * 2)
    expected = simulate(PAIR, whole)
    for drive in (np.asfortranarray(whole), whole.astype(int), whole.astype(">f4"), whole.tolist()):
        np.testing.assert_array_equal(simulate(PAIR, drive, threads=1), expected)
    np.testing.assert_array_equal(simulate(PAIR, whole[0]), expected[0])


def test_repeats_differ_only_in_their_noise():
    repeats = simulate(PAIR, DRIVES[0], runs=5000, duration_ns=0.05)
    np.testing.assert_array_equal(repeats[0], simulate(PAIR, DRIVES[0], duration_ns=0.05))
    assert len(np.unique(repeats.reshape(5000, -1), axis=0)) == 5000
    quiet = simulate(PAIR, DRIVES[0], runs=2, noise="off")
    np.testing.assert_array_equal(quiet[0], quiet[1])


def test_a_read_only_drive_is_not_copied():
    drive = np.zeros((100_000, 2))
    drive.flags.writeable = False
    tracemalloc.start()
    simulate(PAIR, drive)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < drive.nbytes / 10


def test_a_network_is_a_value():
    changed = PAIR.replace({"detuning_ghz[2]": np.float32(3)}, links=[[1, 1, 1], [2, 2, 1, 0.3]])
    assert changed["laser.detuning_ghz"] == [0, 3]
    assert PAIR["detuning_ghz"] == 0
    assert pickle.loads(pickle.dumps(changed)) == changed != PAIR
    assert eval(repr(PAIR)) == PAIR
    assert Network.from_preset("paper").lasers == 8
    assert "paper" in laserchorus.presets()


@pytest.mark.parametrize(
    "key, value", [("network.delay_ns", 9e-10), ("network.delay_nss", 1), ("run.noise", "loud")]
)
def test_a_refusal_has_the_commands_message(command, key, value):
    Path("pair.toml").write_text(PAIR.to_toml())
    printed = command(f"simulate pair.toml --set {key}={value} --out x.csv", status=2).stderr
    with pytest.raises(ValueError) as refusal:
        simulate(PAIR.replace({key: value}))
    assert printed.endswith(f"--set: {refusal.value}\n")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"drive": np.zeros((10, 3))}, r"\(rows, 2\)"),
        ({"drive": np.zeros((0, 10, 2))}, "shape"),
        ({"drive": np.full((10, 2), np.nan)}, "holds nan"),
        ({"drive": np.zeros((10, 2), complex)}, "real"),
        ({"drive": DRIVES, "runs": 2}, "leave runs out"),
        ({"threads": -1}, "threads"),
        ({"delay": 1}, "did you mean delay_ns"),
        ({"delay_ns": None}, "network.delay_ns cannot be None"),
        ({"adjacency": np.eye(2) * 1j}, "real"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(laserchorus.InputError, match=message):
        simulate(PAIR, **arguments)


def test_progress_rises_to_one(capsys):
    heard = []
    simulate(PAIR, DRIVES, progress=heard.append)
    assert heard == sorted(heard) and heard[-1] == 1
    simulate(PAIR, progress=True)
    assert capsys.readouterr().err.endswith("100%\n")


def test_another_thread_can_interrupt_a_long_call():
    """The thread can only send Ctrl-C if the call has released the GIL."""
    heard = []
    begun = threading.Event()
    presser = threading.Thread(target=lambda: begun.wait() and os.kill(os.getpid(), signal.SIGINT))
    presser.start()

    def listen(fraction):
        heard.append(fraction)
        begun.set()

    with pytest.raises(KeyboardInterrupt):
        simulate(PAIR, runs=64, duration_ns=1e6, sample_ns=1e4, progress=listen)
    presser.join()
    assert heard[-1] < 0.5


@pytest.mark.parametrize("kind", ["steady", "spectrum", "lyapunov"])
def test_analyses_are_the_commands(command, kind):
    network = PAIR.replace(duration_ns=60, transient_ns=10, injection_per_ns=20)
    Path("pair.toml").write_text(network.to_toml())
    printed = json.loads(command(f"analyze {kind} pair.toml --json").stdout)
    findings = analyze(kind, "pair.toml")
    for name, table in {"summary": findings.summary, **findings.details}.items():
        assert pd.DataFrame(table).to_dict("records") == printed[name]


def test_sweeps_are_the_commands(command):
    Path("pair.toml").write_text(PAIR.replace(duration_ns=30).to_toml())
    axes = "--vary network.injection_per_ns=0:20:3 --vary run.noise=off,shared"
    command(f"sweep spectrum pair.toml {axes} --no-plot --out command.csv")
    expected = pd.read_csv("command.csv")
    for values, out in (("0:20:3", None), (np.linspace(0, 20, 3), "python.csv")):
        vary = {"injection_per_ns": values, "noise": ["off", "shared"]}
        table = pd.DataFrame(sweep("spectrum", "pair.toml", vary, out=out))
        pd.testing.assert_frame_equal(table, expected, check_dtype=False, check_exact=True)
    assert Path("python.csv").read_bytes() == Path("command.csv").read_bytes()
