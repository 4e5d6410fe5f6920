import pytest

from analysis.inference.shuffles import Shuffles
from analysis.inference.verdicts import Test, of_model
from analysis.pipeline.draws import DRAWS, median_draw

SHUFFLES = Shuffles(99)


@pytest.mark.parametrize(
    ("p", "is_permuted", "median", "tried"),
    [
        ([0.5, 0.02, 0.3, 0.9, 0.1], True, 2, 5),
        ([0.01, 0.01, 0.2, 0.3, 0.01], True, 4, 5),
        ([0.01, 0.01, 0.01, 0.3, 0.01], True, 2, 3),
        ([0.01, 0.01, 0.01, 0.001, 0.002], False, 0, 5),
    ],
    ids=["all differ", "two have the least p", "three have the least p", "a model's p has no floor"],
)
def test_the_median_draw_counts_and_no_more_are_tried_than_can_be_it(p, is_permuted, median, tried):
    draw_of = {SHUFFLES.generator("draw", str(draw)).random(): draw for draw in range(DRAWS)}
    calls = []

    def test(rng, _shuffles, counts):
        calls.append(counts)
        return draw_of[rng.random()]

    def headline_of(draw):
        return Test(**of_model(p[draw], p[draw], generalises=True).values | {"is_permuted": is_permuted})

    assert median_draw(test, headline_of, SHUFFLES) == median
    assert calls == [False] * tried + [True]
