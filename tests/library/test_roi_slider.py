"""What the ROI page is given: the slider's figures, and the second factors to offer."""

from dataclasses import replace

import pytest

from analysis import Comparison, GazediffError, RoiRequest
from analysis.figures.roi import curve_figure, slider_settings
from analysis.figures.theme import ACCENT, PUBLISHED, as_json
from analysis.methods.roi.settings import MEASURES
from tests.browser.driving import rich_study

REQUEST = RoiRequest(comparison=Comparison("condition"), margins_px=(-60, 0, 20), shuffles=99)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return rich_study(tmp_path_factory.mktemp("slider"))


def test_a_margins_own_p_is_never_in_the_verdicts_green(study):
    sweep = REQUEST.run(study)
    assert sweep.area().main.is_significant.any()
    for shown in (curve_figure(sweep, sweep.area(), 0), slider_settings(sweep, sweep.area(), 0)):
        assert PUBLISHED in as_json(shown)
        assert ACCENT not in as_json(shown)


@pytest.mark.parametrize("measure", MEASURES)
def test_second_factors_are_offered_only_where_they_are_taken(study, measure):
    request = replace(REQUEST, measure=measure, across="roi")
    if request.second_factors(study):
        assert request.run(study).area().anova.factors == ("condition", "roi")
    else:
        with pytest.raises(GazediffError, match="second factor"):
            request.run(study)
