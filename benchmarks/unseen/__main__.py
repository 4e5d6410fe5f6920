"""False alarms, for docs/calibration.md. Run: python -m benchmarks.unseen [STUDIES]"""

import argparse

from benchmarks.simulated import print_rates, rates
from benchmarks.unseen.scenarios import SCENARIOS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=int, nargs="?", default=1_000)
    studies = parser.parse_args().studies
    for name, scenario in SCENARIOS.items():
        print_rates(name, rates(scenario, studies))


if __name__ == "__main__":
    main()
