import re
import runpy
from pathlib import Path

import laserchorus

ROOT = Path(__file__).resolve().parents[2]


def numbers_printed_by(example, capsys):
    runpy.run_path(str(ROOT / "examples/python" / example))
    return [float(number) for number in re.findall(r"\d+\.\d+", capsys.readouterr().out)]


def test_the_paper_recognises_less_as_noise_grows(capsys):
    rates = numbers_printed_by("paper.py", capsys)[1::3]
    assert rates == sorted(rates, reverse=True) and rates[0] > 95 and rates[-1] > 30


def test_the_reservoir_beats_its_linear_control(capsys):
    lasers, linear = numbers_printed_by("narma10.py", capsys)
    assert lasers < linear < 0.25


def test_the_citation_is_of_this_release():
    assert f"\nversion: {laserchorus.__version__}\n" in (ROOT / "CITATION.cff").read_text()
