"""What each of the engine's chosen numbers is there for. Each test fails without its number."""

import re
from fractions import Fraction
from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pytest

from analysis.inference.crossed import CrossedEffects
from analysis.inference.effects import Effects, all_z_scores
from analysis.inference.fields import shuffled_field
from analysis.inference.pvalues import Null
from analysis.inference.schemes import ParticipantScheme, PictureScheme
from analysis.inference.shuffles import Shuffles, sign_flips
from analysis.methods.compare.parts import Parts, Piece
from analysis.methods.features.order import order_on
from analysis.methods.features.place import Places
from analysis.question.coding import coding_of
from tests.support import ROOT, groups, images_of, table_of

MEASURES = 2_000


def test_the_constants_are_those_that_the_manual_gives_and_justifies():
    manual = (ROOT / "docs/statistics.md").read_text(encoding="utf-8").split("## Constants")[1]
    rows = re.findall(r"^\| `([\w.]+)\.(\w+)` \| (\S+) \|", manual, re.MULTILINE)
    assert len(rows) == manual.count("\n| `") > 30
    for module, name, value in rows:
        in_code = getattr(import_module(f"analysis.{module}"), name)
        assert in_code == float(Fraction(value.replace(",", ""))), name


@pytest.mark.parametrize("features", [1, 4], ids=["one number", "a map"])
def test_a_factor_of_the_pictures_follows_the_formulas_of_the_manual(features):
    """With the letters of docs/statistics.md, and the same random draws. 9 people and 14 pictures of equal weight."""
    rng, shuffles, n, nu, e = np.random.default_rng(0), Shuffles(99), 9, 13, 0.8
    m, u = sign_flips(14, shuffles).astype(float), rng.normal(0.3, 1, (14, features))
    D = rng.normal(size=(n, features)) * [2, 1, 0.2, 0.2][:features]
    shared, xi = np.full(features, 2.0), rng.normal(size=(100, n))
    ours = CrossedEffects(
        *(m[:, None].__getitem__, 100, u[:, None], np.ones((1, 14))),
        shuffles=shuffles,
        normals=xi,
        by_person=D[:, None],
        shared=shared,
        pictures_df=nu,
        evenness=e,
    )

    def squared(vectors):
        return (vectors**2).sum(axis=-1)

    E, N, c = m @ u, squared(u).sum(), 1 / (1 + nu)
    V, S, d = n / (n - 1) * squared(D).sum(), n / (n - 1) * shared.sum(), 1
    if features > 1:
        people, roots, cells = np.linalg.svd(D, full_matrices=False)
        d = (n - 2) / ((n - 1) * (roots**4).sum() / (roots**2).sum() ** 2 - 1)
        D = people * np.sqrt(np.maximum(roots**2 - S / n, 0)) @ cells
    mu = d * (n - 1)
    dfs = np.array([d * nu, mu * e, mu, mu * e / (1 - e)])
    X1, X2, X3, X4 = (shuffles.generator("variances").chisquare(dfs - [0, 2, 0, 0], (100, 4)) / dfs).T
    s, P = (1 - c * squared(E[0]) / N) / ((1 - c) * X1), np.maximum(V / X2 - S, 0)
    G = xi / xi.std(axis=1, ddof=1, keepdims=True) @ D / np.sqrt(squared(D).sum())
    V_star = (P + S) * X3 * X4 * (n - 1 - squared(G)) / (n - 2)
    E_star = np.sqrt(s)[:, None] * E + np.sqrt(P * X3)[:, None] * G
    noise = s * N + c * (squared(E_star) - s * squared(E)) + (1 - c) * np.maximum(V_star - S, 0)
    expected = np.r_[squared(E[0]) / (N + (1 - c) * max(V - S, 0)), (squared(E_star) / noise)[1:]]
    found = all_z_scores(ours) ** 2 if features == 1 else ours.agreement(np.ones((features, 1)))
    assert found[:, 0] == pytest.approx(expected, rel=1e-3)


def share_found(effects):
    z = np.abs(all_z_scores(effects))
    return np.mean((z >= z[0] - 1e-6).mean(axis=0) <= 0.05)


def between_people(term, values):
    rows = np.arange(len(term))
    scheme = ParticipantScheme(coding_of(rows, [term[:, None]]), Shuffles(199), {"one": rows}, rows)
    return scheme.effects("one", rows, values)


def test_one_far_out_age_does_not_pass_its_effect_off_as_its_own_noise():
    age = np.r_[np.linspace(20, 30, 19), 70]
    noise = np.random.default_rng(0).normal(size=(20, MEASURES))
    assert share_found(between_people(age, noise + 0.1 * age[:, None])) > 0.85


def test_a_small_noisy_group_keeps_its_own_noise():
    group = np.repeat([0.5, -0.5], [6, 18])
    noise = np.random.default_rng(0).normal(size=(24, MEASURES)) * np.where(group > 0, 2, 1)[:, None]
    assert share_found(between_people(group, noise)) < 0.08


def of_pictures(term, effect):
    """12 people, who differ in the effect."""
    rng = np.random.default_rng(0)
    person, picture = np.indices((12, len(term))).reshape(2, -1)
    trials, term = np.arange(len(person)), (term - term.mean())[picture, None]
    values = rng.normal(size=(len(trials), MEASURES)) + term * rng.normal(effect, 1, (12, MEASURES))[person]
    design = SimpleNamespace(rows={"all": trials}, trial_id=trials, by_people=SimpleNamespace(unit=person))
    scheme = PictureScheme(design, coding_of(picture, [term]), Shuffles(199))
    pool = scheme.pool()
    pool.add(scheme.part("all", trials, values))
    return pool.effects()


def test_two_pictures_against_twelve_show_an_effect_and_raise_few_alarms():
    term = np.repeat([1.0, 0], [2, 12])
    assert share_found(of_pictures(term, 0)) <= 0.05
    assert share_found(of_pictures(term, 1.5)) > 0.86


def test_a_slope_on_pictures_of_which_one_is_far_out_shows_an_effect_and_raises_few_alarms():
    term = np.r_[np.linspace(0, 0.2, 19), 1]
    assert share_found(of_pictures(term, 0)) <= 0.066
    assert share_found(of_pictures(term, 2)) > 0.8


@pytest.mark.parametrize(("size", "is_marked"), [(0.03, False), (0.15, True)])
def test_the_faint_tails_of_a_map_are_not_marked_but_a_lesser_place_is(size, is_marked):
    """In one cell 16 people differ at random by 1, and in another they all agree on a difference of this size."""
    signs = sign_flips(16, Shuffles(999))[:, None].astype(float)
    scores = np.column_stack([np.resize([1.0, -1], 16), np.full(16, size)])[:, None]
    effects = Effects(signs.__getitem__, len(signs), scores, np.ones((1, 16)))
    assert shuffled_field(effects, (1, 2), with_clusters=False).marked_cells().tolist() == [[0, is_marked]]


def test_spread_needs_a_third_of_the_p_that_the_other_parts_need():
    rows = np.arange(12)
    scheme = ParticipantScheme(coding_of(rows, [rows[:, None] % 2 - 0.5]), Shuffles(199), {"one": rows}, rows)
    same = np.tile(np.random.default_rng(0).normal(size=(12, 1)), 3)
    parts, null = Parts(scheme, has_one_map=False), Null(np.arange(200.0))
    parts.add(Piece(null, null, scheme.part("one", rows, same), np.ones((1, 1))))
    parts.finish()
    assert np.exp(parts.nulls["typicality"].z - parts.nulls["spread"].z) == pytest.approx(3)


def test_order_tells_rounds_of_six_places_apart_but_not_the_scatter_within_a_place():
    """Places lie 10° apart, and a degree is 20 pixels."""
    places_px = np.array([(100, 100), (300, 100), (500, 100), (500, 300), (300, 300), (100, 300)], float)
    rounds = [[0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 5, 4], [0, 4, 2, 3, 1, 5]]
    position_px = np.vstack([places_px[each * 2] for each in rounds])
    position_px[12:24] += np.random.default_rng(0).normal(0, 10, (12, 2))
    (image,) = images_of(
        table_of(groups(2, 2), fixations=12).assign(x=position_px[:, 0], y=position_px[:, 1])
    )
    first, *others = order_on(image, Places(image), common_axes=False)
    scattered, *reordered = (np.linalg.norm(each - first) / np.linalg.norm(first) for each in others)
    assert scattered < 0.05
    assert min(reordered) > 0.8
