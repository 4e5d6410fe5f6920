"""A square number of cells over a picture of any shape."""

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.study.model import Stimulus


def cells_of(position_px: Floats, stimulus: Stimulus, side_cells: int) -> Ints:
    """For positions on the image, their cells, counted row by row from the top-left."""
    column, row = np.floor(position_px * side_cells / (stimulus.width_px, stimulus.height_px)).astype(int).T
    return row * side_cells + column
