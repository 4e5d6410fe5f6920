"""Importing displays of two pictures each, at two sizes: the time should grow as the pictures do."""

import argparse
import tempfile
import time
from pathlib import Path

from PIL import Image

from analysis import import_study


def write_displays(folder: Path, displays: int) -> None:
    """An `.asc` with a look at each picture of each display, and the pictures."""
    (folder / "pictures").mkdir()
    lines = ["** CONVERTED FROM simulated.edf", "MSG\t1 GAZE_COORDS 0 0 799 599"]
    for trial in range(1, displays + 1):
        start = 2_000 * trial
        lines += [f"MSG\t{start - 9} TRIALID {trial}", f"START\t{start} \tRIGHT\tEVENTS"]
        for side, x, onset in (("left", 200, start + 100), ("right", 600, start + 400)):
            Image.new("L", (64, 48), trial % 256).save(folder / "pictures" / f"{side}{trial}.png")
            lines.append(f"MSG\t{start + 1} !V IMGLOAD CENTER {side}{trial}.png {x} 300")
            lines.append(f"EFIX R {onset}\t{onset + 199}\t200\t{x}\t300\t900")
        lines.append(f"END\t{start + 1_000} \tEVENTS\tRES\t40\t40")
    (folder / "simulated.asc").write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--displays", type=int, nargs="+", default=[500, 2_000])
    for displays in parser.parse_args().displays:
        with tempfile.TemporaryDirectory() as name:
            write_displays(folder := Path(name), displays)
            start_s = time.process_time()
            import_study(folder / "simulated.asc", folder / "study", stimuli=folder / "pictures")
            used_s = time.process_time() - start_s
        print(
            f"{displays:,} displays: {used_s:.1f} s of processor time, {1e3 * used_s / displays:.1f} ms each"
        )


if __name__ == "__main__":
    main()
