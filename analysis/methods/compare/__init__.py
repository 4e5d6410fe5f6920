"""The main test, `compare`: whether the levels look at different places, and how well gaze tells them apart."""
