"""Whether the fixations that came out can be in the coordinates that they were taken to be in."""

import numpy as np

from analysis._base.errors import GazediffError
from analysis.importing.options import option
from analysis.study.model import Study

_USUAL_SCREENS_PX = (
    (1920, 1080), (1024, 768), (1280, 1024), (1280, 720), (1280, 800), (1280, 960), (1366, 768), (1440, 900),
    (1600, 900), (1600, 1200), (1680, 1050), (1920, 1200), (2560, 1440), (3840, 2160), (800, 600),
)  # fmt: skip
_LEAST_OFF_SHARE, _LEAST_OFF_PLACES = 0.05, 10
_MOST_CHECKED = 50_000
_LEAST_CORNER_SHARE, _LEAST_CORNER_PLACES, _LEAST_SIDE_PX = 0.9, 10, 300


def check_coordinates(study: Study, is_guessed: bool) -> None:
    """`is_guessed` says that neither the files nor the user said where the picture sat."""
    cure = (
        f"x and y must be image pixels from the top-left corner, unless {option('coordinates')} or "
        f"{option('screen_px')} says otherwise."
    )
    if (study.blank | study.off_image).all():
        raise GazediffError(f"No fixation lies on its image: {cure}")
    position = study.fixations.loc[~study.blank, ["x", "y"]]
    if (position.abs() <= 1).all(axis=1).mean() > 0.5:
        raise GazediffError(
            f"Most positions lie within 1 of zero, so they look like fractions: {cure} For fractions of the "
            f"picture, use {option('coordinates', 'image-fraction')}; for those of the screen, "
            f"{option('coordinates', 'fraction')}. Both count y from the top. If it runs upwards, as Pupil Core's "
            f"does, use {option('coordinates', 'image-fraction-up')}."
        )
    if is_guessed and study.off_image[~study.blank].mean() >= _LEAST_OFF_SHARE:
        _refuse_screen_pixels(study)


def refuse_percentages(study: Study) -> None:
    """For positions whose unit nobody has stated. Nobody looks at only the top-left corner of a large picture."""
    rows = study.fixations[~study.blank].drop_duplicates(["x", "y"])
    is_large = study.sizes_px[rows["stimulus"].cat.codes].min(axis=1) >= _LEAST_SIDE_PX
    is_in_corner = (rows[["x", "y"]].abs() <= 100).all(axis=1) & is_large
    if len(rows) >= _LEAST_CORNER_PLACES and is_in_corner.mean() >= _LEAST_CORNER_SHARE:
        raise GazediffError(
            "Nearly all positions lie within 100 of the top-left corner, so they look like percentages or "
            f"degrees. For percent of the picture, use {option('coordinates', 'image-percent')}; for percent of the "
            f"screen, {option('coordinates', 'percent')}. Convert degrees to pixels first. If they are pixels, use "
            f"{option('coordinates', 'image')} or {option('coordinates', 'screen')}."
        )


def _refuse_screen_pixels(study: Study) -> None:
    """Stray gaze lies on all sides. Gaze that a picture in the middle of a usual screen would catch is no stray."""
    rows = study.fixations[~study.blank].drop_duplicates(["x", "y"])
    rows = rows.iloc[:: 1 + len(rows) // _MOST_CHECKED]
    size_px = study.sizes_px[rows["stimulus"].cat.codes]

    def count_off(corner_px: np.ndarray | float) -> int:
        position_px = rows[["x", "y"]].to_numpy() - corner_px
        return int(((position_px < 0) | (position_px >= size_px)).any(axis=1).sum())

    fitting = [screen_px for screen_px in _USUAL_SCREENS_PX if (size_px <= screen_px).all()]
    counts = {screen_px: count_off((screen_px - size_px) / 2) for screen_px in fitting}
    off_now = count_off(0.0)
    if counts and off_now >= _LEAST_OFF_PLACES and min(counts.values()) <= off_now / 3:
        width_px, height_px = min(counts, key=counts.__getitem__)
        raise GazediffError(
            f"{off_now / len(rows):.0%} of the fixations lie off their image, but only "
            f"{min(counts.values()) / len(rows):.0%} would if it was centred on a screen of "
            f"{width_px}x{height_px}. If these are screen pixels, give the screen's size with "
            f"{option('screen_px')}. If they are image pixels, say so with {option('coordinates', 'image')}."
        )
