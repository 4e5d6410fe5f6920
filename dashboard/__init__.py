"""The gazediff dashboard and command line."""

import gc

# Python's default looks for cycles after every 700 new objects, which takes a fifth of a launch.
gc.set_threshold(100_000)
