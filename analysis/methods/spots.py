"""The size of an effect at a single place, in percentage points of the looks, which a reader can picture."""

from dataclasses import dataclass, replace

import numpy as np

from analysis._base.arrays import Bools, Floats, group_sums, share
from analysis._base.words import ALPHA
from analysis.inference.estimates import Estimate
from analysis.inference.pooled import Values, estimates_of
from analysis.methods.heatmaps import effect_weights
from analysis.methods.measures.areas import Areas
from analysis.question.design import Design
from analysis.question.images import ImageData, image_named
from analysis.study.rois.saved import standing_rois
from analysis.study.rois.slots import by_role

RADIUS_DEG = 2
_MOST_PLACES_A_SIDE, _MOST_FIXATIONS = 30, 20_000


@dataclass(frozen=True)
class Spot:
    """The share of fixations within `RADIUS_DEG` of a place or, where `roi` names one, inside that ROI.

    `difference` is that of the `means`, or a slope for each unit of its column. Without a direction it is NaN.
    """

    image: str
    picture: str  # in whose pixels the place is given
    x_px: float
    y_px: float
    radius_px: float
    means: tuple[float, ...]
    difference: float
    interval: tuple[float, float]
    roi: str | None = None

    @property
    def is_clear(self) -> bool:
        return self.interval[0] > 0 or self.interval[1] < 0


def spot_at(design: Design, image: ImageData, x_px: float, y_px: float) -> Spot:
    """The effect at a place that was chosen beforehand, with its plain 95% interval."""
    place_px = np.array([x_px, y_px])
    design, shares = _only(design, image), _shares(image, place_px[None])[:, 0]
    if design.term.column:
        return _spot(design, image, place_px, shares)
    where = image.name, image.stimulus.name, x_px, y_px, RADIUS_DEG * image.degree_px
    return Spot(*where, _means(design, image, shares, as_in_effect=False), np.nan, (np.nan, np.nan))


def strongest_spot(design: Design, name: str, alpha: float = ALPHA) -> Spot:
    """The place where an effect with a direction is largest. If an ROI there shows the effect clearly, it is that ROI.

    The largest of many estimates tends to be too large. So the end of the interval that is nearer 0 is moved out, by
    the largest error that any place's estimate may have, except with a chance of `alpha`. The other end is that of the
    plain interval.
    """
    image = image_named(design, name)
    design, places_px = _only(design, image), _places_px(image)
    shares = _shares(image, places_px)
    estimate = estimates_of(design, Values(image.trial_id, shares))
    best = np.abs(_weights(design) @ shares).argmax()
    apart = _apart(places_px, estimate.standard_error, 2 * RADIUS_DEG * image.degree_px)
    reach = _largest_error(estimate.standard_error[apart], estimate.df[apart], alpha)
    standard_errors = float(share(reach, estimate.standard_error[best]))
    for roi, is_inside in _rois_at(design, image, places_px[best]):
        in_roi = group_sums(is_inside[:, None].astype(float), image.trial, image.share_of_trial, len(shares))
        if (spot := _spot(design, image, places_px[best], in_roi[:, 0], standard_errors)).is_clear:
            return replace(spot, roi=roi)
    return _spot(design, image, places_px[best], shares[:, best], standard_errors)


def largest_allowed(design: Design, name: str) -> float:
    """The far end of the 95% interval, at the place where that is farthest from 0."""
    image = image_named(design, name)
    estimate = estimates_of(_only(design, image), Values(image.trial_id, _shares(image, _places_px(image))))
    return float(np.max(np.abs(estimate.difference) + estimate.half_width))


def bent(design: Design) -> Design | None:
    """The design of a slope, changed to test for a curve: by how much do both ends of the range lie above its middle?

    That is the coefficient of z², where z runs from -1 to 1 over the column's range. A column with two values cannot
    show a curve.
    """
    values = design.trials["value"].to_numpy(float)
    if len(np.unique(values)) < 3:
        return None
    z = 2 * (values - values.min()) / np.ptp(values) - 1
    beyond_a_line = z**2 - np.polyval(np.polyfit(z, z**2, 1), z)
    return replace(design, trials=design.trials.assign(value=beyond_a_line), takes_all=True)


def _only(design: Design, image: ImageData) -> Design:
    return replace(design.only(np.isin(design.trial_id, image.trial_id)), takes_all=True)


def _weights(design: Design) -> Floats:
    return effect_weights(design, np.arange(len(design.trials)))


def _spot(
    design: Design, image: ImageData, place_px: Floats, shares: Floats, standard_errors: float = 0
) -> Spot:
    """A spot's size, from each trial's share of looks there.

    Towards 0, its interval reaches at least `standard_errors` standard errors from the estimate.
    """
    estimate = estimates_of(design, Values(image.trial_id, shares[:, None]))
    has_direction = design.term.is_signed and np.isfinite(estimate.difference[0])
    difference = float(_weights(design) @ shares) if has_direction else np.nan
    x_px, y_px = place_px.tolist()
    return Spot(
        image=image.name,
        picture=image.stimulus.name,
        x_px=x_px,
        y_px=y_px,
        radius_px=RADIUS_DEG * image.degree_px,
        means=_means(design, image, shares, as_in_effect=has_direction and not design.term.is_slope),
        difference=difference,
        interval=_interval(difference, estimate, standard_errors),
    )


def _means(design: Design, image: ImageData, shares: Floats, as_in_effect: bool) -> tuple[float, ...]:
    """Each cell's mean share. Either people weigh equally, or trials weigh as they do in the effect.

    In the second case, the effect is exactly the difference of these means.
    """
    own = image.person * image.cells + image.cell
    weights = _weights(design) if as_in_effect else 1 / np.bincount(own)[own]
    sums, totals = (np.bincount(image.cell, each, image.cells) for each in (weights * shares, weights))
    # Adding 0 turns the -0.0 of negative weights into 0.
    return tuple((np.where(totals != 0, sums / np.where(totals != 0, totals, 1), np.nan) + 0.0).tolist())


def _interval(difference: float, estimate: Estimate, standard_errors: float) -> tuple[float, float]:
    far = float(estimate.half_width[0])
    near = max(far, standard_errors * float(estimate.standard_error[0]))
    return (difference - near, difference + far) if difference > 0 else (difference - far, difference + near)


def _apart(places_px: Floats, standard_errors: Floats, distance_px: float) -> list[int]:
    """Choose places that share no fixation, the noisiest first. Each stands for the places that overlap it."""
    chosen: list[int] = []
    for place in np.argsort(-standard_errors):
        if (np.linalg.norm(places_px[chosen] - places_px[place], axis=1) >= distance_px).all():
            chosen.append(int(place))
    return chosen


def _largest_error(standard_errors: Floats, df: Floats, alpha: float) -> float:
    """The r at which Σⱼ P(|tⱼ| > r / SEⱼ) = alpha. By Bonferroni's inequality no estimate is further off."""
    from scipy.optimize import brentq
    from scipy.special import stdtr, stdtrit

    varies = standard_errors > 0
    standard_errors, df = standard_errors[varies], df[varies]
    if not len(df):
        return 0.0
    too_far = float(np.max(-2 * stdtrit(df, alpha / 2 / len(df)) * standard_errors))
    return float(brentq(lambda r: 2 * stdtr(df, -r / standard_errors).sum() - alpha, 0, too_far))


def _rois_at(design: Design, image: ImageData, place_px: Floats) -> list[tuple[str, Bools]]:
    """The ROIs that hold the place, the smallest first, and which fixations lie in each.

    Where several pictures count as one, each has its own ROI of that name, and all must have one.
    """
    study = design.selection.study
    areas = Areas(study, by_role(study, standing_rois(study)))
    regions = areas.regions(image.stimulus.name)
    holding = [name for name, region in regions.items() if region.holds(place_px[None])[0]]
    rows_of = design.trials[["stimulus"]].iloc[image.trial].groupby("stimulus", observed=True).indices
    own_px = image.fixations[["x", "y"]].to_numpy(float)
    found = []
    for name in sorted(holding, key=lambda name: regions[name].area_px):
        if all(areas.region(each, name) for each in rows_of):
            is_inside = np.zeros(len(own_px), bool)
            for each, rows in rows_of.items():
                if region := areas.region(each, name):
                    is_inside[rows] = region.holds(own_px[rows])
            found.append((name, is_inside))
    return found


def _places_px(image: ImageData) -> Floats:
    """(places, 2) a grid, without the places that hardly anyone came near."""
    step_px = max(image.degree_px, image.stimulus.longer_side_px / _MOST_PLACES_A_SIDE)
    cells, counts = np.unique(
        image.position_px[:: 1 + len(image.trial) // _MOST_FIXATIONS] // step_px, axis=0, return_counts=True
    )
    return (cells[counts >= counts.max() / 30] + 0.5) * step_px


def _shares(image: ImageData, places_px: Floats) -> Floats:
    """(trials, places) the share of each trial's fixations that lies within `RADIUS_DEG` of each place."""
    from scipy.spatial import KDTree

    pairs = KDTree(image.position_px).sparse_distance_matrix(
        KDTree(places_px), RADIUS_DEG * image.degree_px, output_type="ndarray"
    )
    counts = np.bincount(
        image.trial[pairs["i"]] * len(places_px) + pairs["j"], minlength=len(image.cell) * len(places_px)
    )
    return share(counts.reshape(len(image.cell), -1), image.counts[:, None])
