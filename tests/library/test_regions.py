import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path
from scipy.ndimage import binary_dilation, binary_erosion

from analysis import Ellipse, Polygon, Rectangle
from analysis.study.rois.region import Region

SIZE_PX, PAD = (40, 30), 45
CENTRES = np.stack(np.meshgrid(np.arange(-PAD, 40 + PAD), np.arange(-PAD, 30 + PAD)), -1) + 0.5


@st.composite
def shapes(draw):
    # Drawn from a seed, since round numbers would put pixels' centres exactly on edges.
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    kind = draw(st.sampled_from([Ellipse, Rectangle, Polygon]))
    if kind is Polygon:
        return Polygon(rng.uniform(-10, 50, (rng.integers(4, 9), 2)))
    return kind(*rng.uniform(0, 35, 2), *rng.uniform(2, 18, 2), rng.uniform(-180, 180))


def naive_mask(shape):
    if isinstance(shape, Polygon):
        return Path(shape.points).contains_points(CENTRES.reshape(-1, 2)).reshape(CENTRES.shape[:2])
    own = (CENTRES @ [1, 1j] - complex(shape.cx, shape.cy)) * np.exp(-1j * np.radians(shape.angle_deg))
    return (
        np.linalg.norm(
            [own.real / shape.rx, own.imag / shape.ry], 2 if shape.kind == "ellipse" else np.inf, axis=0
        )
        <= 1
    )


@given(st.lists(shapes(), min_size=1, max_size=3), st.integers(-9, 9) | st.floats(-9, 9))
def test_a_margin_equals_scipys_erosion_or_dilation(parts, margin_px):
    mask = np.any([naive_mask(shape) for shape in parts], axis=0)
    disk = np.hypot(*np.mgrid[-9:10, -9:10]) <= abs(margin_px)
    expected = (binary_erosion if margin_px < 0 else binary_dilation)(mask, disk)[PAD:-PAD, PAD:-PAD]
    region = Region(parts, *SIZE_PX)
    anywhere_in_pixel = CENTRES[PAD:-PAD, PAD:-PAD].reshape(-1, 2) + np.array([0.49, -0.5])
    assert ((region.entry_margins_px(anywhere_in_pixel) <= margin_px) == expected.ravel()).all()
    assert (region.holds(anywhere_in_pixel) == mask[PAD:-PAD, PAD:-PAD].ravel()).all()
    grown = region.with_margin(margin_px)
    assert (grown.holds(anywhere_in_pixel) == expected.ravel()).all()
    assert grown.share_of_picture == pytest.approx(expected.mean())
    if margin_px < 0:
        assert (-margin_px >= region.greatest_depth_px) == (not expected.any())


def test_the_pictures_edge_erodes_nothing():
    region = Region([Rectangle(0, 15, 20, 40)], *SIZE_PX)
    assert region.entry_margins_px(np.array([[0.0, 15.0]])) == pytest.approx([-20])


def test_the_gap_between_regions_is_that_of_their_nearest_pixels():
    left, right, inside_left = (
        Region([shape], *SIZE_PX)
        for shape in (Rectangle(8, 9, 6, 6), Rectangle(30, 9, 5, 5), Ellipse(8, 9, 2, 2))
    )
    assert (left.gap_px(right), left.gap_px(inside_left)) == (12, 0)
