import io
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import laserchorus
from laserchorus import LaserClassifier, LaserFeatures, Recogniser

QUICK = {"decision.examples": 0, "signature.mixtures": 100, "run.seed": 3}


@pytest.fixture
def saved_digits(command, digits):
    np.save("images.npy", digits[0])
    np.save("labels.npy", digits[1])
    return "images.npy --labels labels.npy"


@pytest.mark.parametrize(
    "preset, options",
    [("paper", "--preset paper"), ("mine.toml", "--config mine.toml"), (None, "")],
)
def test_recognisers_are_the_commands(command, saved_digits, digits, preset, options):
    Path("mine.toml").write_text("network.injection_per_ns = 3")
    options += "".join(f" --set {key}={value}" for key, value in QUICK.items())
    command(f"enroll {saved_digits} {options} --out command.model")
    Recogniser.enroll(*digits, preset, QUICK).save("python.model")
    assert Path("python.model").read_bytes() == Path("command.model").read_bytes()

    printed = pd.read_csv(io.StringIO(command("recognize command.model images.npy").stdout))
    matches = Recogniser.load("command.model").recognize("images.npy")
    for column in printed:
        values = np.asarray(getattr(matches, column))
        np.testing.assert_array_equal(values, printed[column].to_numpy().astype(values.dtype))

    classifier = LaserClassifier(preset, QUICK).fit(*digits)
    np.testing.assert_array_equal(classifier.predict(digits[0]), matches.label)
    np.testing.assert_array_equal(classifier.decision_function(digits[0]).max(1), matches.score)


def test_rates_are_the_commands(command, saved_digits, digits):
    recogniser = Recogniser.enroll(*digits, "paper")
    recogniser.save("digits.model")
    report = command(f"evaluate digits.model {saved_digits} --noise 0.9 --draws 3 --json").stdout
    rates = pd.DataFrame(json.loads(report)["rates"]).query("system == 'lasers' and `class` == ''")
    found = recogniser.evaluate(*digits, noise=0.9, draws=3)
    assert set(rates["percent"]) == {found.percent}
    assert found.confusion.sum() == 90
    assert found.percent == pytest.approx(100 * found.confusion.trace() / 90)


def test_the_form_of_an_array_changes_nothing(digits):
    images, labels = digits
    recogniser = Recogniser.enroll(images, labels, "paper")
    expected = recogniser.scores(images)
    flat = images.reshape(30, -1)
    for form in (flat, pd.DataFrame(flat), np.asfortranarray(images), images[..., None] / 255):
        np.testing.assert_array_equal(recogniser.scores(form), expected)
    np.testing.assert_array_equal(recogniser.scores(images[4]), expected[4:5])
    assert recogniser.recognize(images[:2]).image == ["#1", "#2"]


def test_files_load_as_arrays(saved_digits, digits):
    images, labels = laserchorus.load_images("images.npy", "labels.npy", per_class=1)
    np.testing.assert_array_equal(images, digits[0][::3] / np.float32(255))
    np.testing.assert_array_equal(labels, np.arange(10))


def test_bad_images_are_named(digits):
    images, labels = digits
    with pytest.raises(ValueError, match=r"^images: pixels run from .* images\.full_scale"):
        LaserClassifier("paper").fit(images.astype(float), labels)
    with pytest.raises(ValueError, match=r"^labels: it has 29 labels, but there are 30 images"):
        Recogniser.enroll(images, labels[1:], "paper")
    with pytest.raises(ValueError, match=r"images\.width"):
        LaserClassifier("paper").fit(images.reshape(30, -1)[:, :700], labels)


@pytest.mark.parametrize("names", [["é, a", "10", "9"], [2.0, 10.0, -1.0], ["1.0", "1.5", "01"]])
def test_labels_come_back_as_given(digits, names):
    images, labels = digits[0][:9], np.repeat(names, 3)
    predicted = LaserClassifier("paper").fit(images, labels).predict(images)
    np.testing.assert_array_equal(predicted, labels, strict=True)


def test_a_control_stays_one(digits, tmp_path):
    control = Recogniser.enroll(*digits, "paper", control="pixels")
    scores = pickle.loads(pickle.dumps(control)).scores(digits[0])
    pearson = np.corrcoef(digits[0].reshape(30, -1))
    np.testing.assert_allclose(scores, pearson.reshape(30, 10, 3).max(axis=2), atol=1e-4)
    with pytest.raises(ValueError, match="control"):
        control.save(tmp_path / "control.model")


def test_a_grid_search_reaches_the_settings_in_a_pipeline(digits):
    features = LaserFeatures(settings={"signature.mixtures": 0})
    pipeline = make_pipeline(features, StandardScaler(), RidgeClassifier())
    search = GridSearchCV(pipeline, {"laserfeatures__encoder.gain": [0, 6.5]}, cv=3).fit(*digits)
    assert search.best_params_ == {"laserfeatures__encoder.gain": 6.5}
    assert search.best_score_ > 0.6
    restored = pickle.loads(pickle.dumps(search))
    expected = search.decision_function(digits[0])
    np.testing.assert_array_equal(restored.decision_function(digits[0]), expected)


@pytest.mark.parametrize("estimator", [LaserClassifier(), LaserFeatures()], ids=repr)
def test_scikit_learns_own_checks(estimator):
    results = check_estimator(estimator, on_skip=None, on_fail=None)
    faults = {one["check_name"]: one["exception"] for one in results if one["status"] != "passed"}
    # This one runs only if SciPy is started in its array-API mode. We take NumPy's arrays alone.
    faults.pop("check_array_api_input", None)
    assert not faults


def test_scikit_learn_is_optional():
    code = (
        "import sys; sys.modules['sklearn'] = None; import laserchorus; laserchorus.LaserFeatures"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stderr.endswith("LaserFeatures needs scikit-learn: pip install scikit-learn\n")
