"""The gazediff dashboard and command line."""

import atexit
import gc

# Python's default looks for cycles after every 700 new objects, which takes a fifth of a launch.
gc.set_threshold(100_000)
# Looking for cycles among all that was imported would add 0.15 s to the end of every command and job.
atexit.register(gc.freeze)
