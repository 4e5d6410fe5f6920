"""Exhibits of the gaze as it is."""

import numpy as np

from analysis.figures.evidence import matrix_width, percent_matrix
from analysis.figures.exhibit import Exhibit, Look, Shown
from analysis.figures.exhibits.ways import paths_exhibit
from analysis.figures.means import MOST_BANDS, means_figure, shares_figure
from analysis.methods.describing import wording
from analysis.methods.describing.over_time import RoiShares
from analysis.methods.describing.paths import Paths
from analysis.methods.describing.result import Means

_MOST_ROWS = 12


def means(result: Means, look: Look) -> Exhibit:
    groups = result.groups
    index = min(max(look.focus or 0, 0), len(groups) - 1)
    group, name = groups[index], groups[index][0].key.measure
    label = result.definition(group[0].key).called
    own = wording.ranked(each for each in group if not each.key.versus)
    own = [each for each in own if each.baselines] or own  # The rest of the picture is in the table.
    pairs = wording.ranked(each for each in group if each.key.versus)
    where = "in each ROI, beside chance" if own[0].key.roi else "by participant"
    figures = [Shown(f"means-{name}", means_figure(result, own[:_MOST_ROWS]), shows=f"the {label} {where}")]
    caption = ["Diamonds are the model's means, with 95% intervals. Pale dots are participants' means."]
    if own[0].by_area:
        caption.append("Chance by area is what an ROI of that size would get if no place drew gaze.")
    if any(each.by_others for each in own):
        caption.append(f"By other {result.others} is what the same people's gaze on those would give it.")
    if pairs:
        drawn = means_figure(result, pairs[:_MOST_ROWS])
        figures.append(Shown(f"pairs-{name}", drawn, shows="the differences between ROIs"))
        caption.append("A difference is taken on the trials that have its ROIs.")
    if max(len(own), len(pairs)) > _MOST_ROWS:
        caption.append(f"Each figure has at most {_MOST_ROWS} rows, and the tables have all.")
    detail = " ".join(wording.details_of(result, group)) if index else result.detail
    return Exhibit(wording.answer_of(result, group), detail, figures, " ".join(caption))


def paths(result: Paths, look: Look) -> Exhibit:
    if look.show == "one":
        return paths_exhibit(result, result.design(), look)
    shares = np.nan_to_num(result.shares)
    matrix = percent_matrix(shares, result.states, ("From", "To"), float(shares.max()))
    shown = Shown("transitions", matrix, matrix_width(len(shares)), "the transitions")
    return Exhibit(result.answer, result.detail, [shown], "Each cell is its share of a trial's steps.")


def roi_shares(course: RoiShares, look: Look) -> Exhibit:
    bands = " Bands are 95% intervals over participants." * (len(course.rois) <= MOST_BANDS)
    shown = Shown("time-shares", shares_figure(course), shows="each ROI's share of gaze over time")
    return Exhibit(
        course.answer, course.detail, [shown], f"Each ROI counts on the trials that have it.{bands}"
    )
