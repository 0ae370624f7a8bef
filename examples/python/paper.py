"""The paper's experiment: 40 references a digit, each recognised again under image noise."""

import laserchorus

images, labels = laserchorus.load_sample()
lasers = laserchorus.Recogniser.enroll(images, labels, "paper")
pixels = laserchorus.Recogniser.enroll(images, labels, "paper", control="pixels")
print("Percent recognised, closed set\nnoise  lasers  no lasers (pixels)")
for noise in (0.1, 0.3, 0.6, 0.9):
    rates = [one.evaluate(images, labels, noise=noise).percent for one in (lasers, pixels)]
    print(f"{noise:5.1f}  {rates[0]:6.1f}  {rates[1]:9.1f}")
