"""How often the overall answer would find a planted effect, in designs of several sizes."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from annotated_types import Interval

from analysis._base.checked import checked
from analysis._base.errors import GazediffError, require_range
from analysis._base.progress import Progress, Reporter
from analysis._base.setting import Setting
from analysis._base.words import counted
from analysis.checking.planting import PlantedEffect, Redrawn
from analysis.checking.runs import RunCount, interval_of
from analysis.checking.simulation import Simulation
from analysis.inference.verdicts import FEWEST_PEOPLE, Test
from analysis.pipeline.request import Request, ShuffleCount
from analysis.pipeline.result import Result
from analysis.question.comparison import Comparison
from analysis.question.design import Design, NotTested, nothing_to_test, work_out_design
from analysis.question.images import ImageData, image_named
from analysis.question.selection import select
from analysis.study.model import Study
from analysis.study.rois.saved import saved_rois
from analysis.study.rois.shapes import EVERY_IMAGE

DEFAULT_RUNS = 200
# All runs of a design share one set of shuffles, so the chance error of a small set would move the whole curve.
SHUFFLES = 999
WANTED_POWER = 0.8
_SIZES = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.9)
# Larger designs take long to simulate, and add little to a plot.
_MOST_TRIALS = 1_500
DesignSize = tuple[int, int]  # participants and repetitions
IN_GENERAL, IN_SAMPLE = "people in general", "these participants"


@dataclass(frozen=True)
class PowerPoint:
    """The power of one design, which is one point of the plot.

    `test_of` says whom the overall answer speaks of at this size. The interval allows only for the number of runs.
    """

    participants: int
    repetitions: int
    size: float
    power: float
    ci_low: float
    ci_high: float
    test_of: str


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Power(Result["PowerRequest"]):
    """What `power` returns. It has all that a `Result` has.

    Attributes
    ----------
    effect
        The effect that was planted.
    by_design
        The power for that effect in several designs.
    by_size
        The power for effects of several sizes, in the study's own design.
    detectable_size
        The size of effect at which that power reaches 80%, if it does.

    Examples
    --------
    >>> effect = PlantedEffect("street", x_px=100, y_px=250, size=0.5)
    >>> power(study, comparison, effect, designs=[(8, 1)], runs=1).effect.size
    0.5
    """

    effect: PlantedEffect
    images: int
    runs: int
    seed: int
    by_design: tuple[PowerPoint, ...]
    by_size: tuple[PowerPoint, ...]

    @property
    def own(self) -> PowerPoint:
        return next(each for each in self.by_size if each.size == self.effect.size)

    @property
    def detectable_size(self) -> float | None:
        """The size that the study's own design finds four times in five, if there is one."""
        return self._size_reaching([each.power for each in self.by_size])

    @property
    def detectable_interval(self) -> tuple[float | None, float | None]:
        """The sizes at which the two ends of the power's intervals reach four in five."""
        return (
            self._size_reaching([each.ci_high for each in self.by_size]),
            self._size_reaching([each.ci_low for each in self.by_size]),
        )

    def _size_reaching(self, power: list[float]) -> float | None:
        sizes, rising = [0, *(each.size for each in self.by_size)], np.maximum.accumulate([0, *power])
        if rising[-1] < WANTED_POWER:
            return None
        first = int(np.argmax(rising >= WANTED_POWER))
        return float(np.interp(WANTED_POWER, rising[first - 1 : first + 1], sizes[first - 1 : first + 1]))

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(map(asdict, dict.fromkeys((*self.by_design, *self.by_size))))

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        low, high = self.detectable_interval
        place = {"image": self.effect.stimulus, "x_px": self.effect.x_px, "y_px": self.effect.y_px}
        size = {"power": WANTED_POWER, "size": self.detectable_size, "ci_low": low, "ci_high": high}
        return {"detectable size": pd.DataFrame([place | {"images": self.images} | size])}

    @property
    def answer(self) -> str:
        effect, own = self.effect, self.own
        design = (
            f"With {counted(own.participants, 'participant')}, {counted(self.images, 'image')} and "
            f"{counted(own.repetitions, 'repetition')}, the overall test"
        )
        whom = "" if own.test_of == IN_GENERAL else ", in these participants only"
        shift = f"the fixations on {effect.stimulus} to one place"
        if (size := self.detectable_size) is None:
            return f"{design} would find no shift of {shift} {WANTED_POWER:.0%} of the time."
        low, high = self.detectable_interval
        interval = f"{low:.0%} to {high:.0%}" if high else f"{low:.0%} or more"
        found = f"{WANTED_POWER:.0%} of the time{whom}"
        return f"{design} would find a shift of {size:.0%} (95% CI {interval}) of {shift} {found}."

    @property
    def detail(self) -> str:
        own = self.own
        return (
            f"A shift of {own.size:.0%} would be found {own.power:.0%} of the time "
            f"(95% CI {own.ci_low:.0%} to {own.ci_high:.0%})."
        )

    @property
    def account(self) -> list[str]:
        effect = self.effect
        people = (
            f"People differ: at a size of {effect.size:.0%}, their own chances range evenly from "
            f"{effect.size - effect.reach:.0%} to {effect.size + effect.reach:.0%}."
            if effect.variation
            else "The chance is the same for everyone."
        )
        return [
            f"Each point is {self.runs} simulated studies, with every image drawn from the real trials of "
            f"{effect.stimulus} under new labels (seed {self.seed}).",
            f"On one image of {self.images}, each fixation in the first level moves to x = {effect.x_px:.0f}, "
            f"y = {effect.y_px:.0f} px (SD {effect.spread_deg:g}°) with a chance of the effect's size. {people}",
            "Power is the share of studies in which the overall test passes, without covariates.",
            "The intervals allow for the number of simulated studies. Other people would give other curves: from a "
            "small study, they can be off by 10 to 20 points.",
        ]

    def methods(self) -> str:
        return " ".join(["We simulated power.", *self.account[:3]])

    def numbers(self) -> dict[str, Any]:
        return {
            "power": self.table.to_dict("records"),
            "effect": asdict(self.effect),
            "detectable_size": self.detectable_size,
            "detectable_ci": self.detectable_interval,
        }


def power(
    study: Study,
    comparison: Comparison,
    effect: PlantedEffect,
    *,
    designs: Sequence[tuple[int, int]] = (),
    runs: int = DEFAULT_RUNS,
    shuffles: int = SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> Power:
    """Estimate how often `compare` would find an effect, by planting it in studies that are made from your own data.

    Parameters
    ----------
    {PowerRequest}
    effect
        The effect to plant.
    designs
        The designs to try, as pairs of participants and repetitions. By default they range around the study's own.

    Returns
    -------
    Power
        The power for that effect in several designs, and for several effects in the study's own.

    Examples
    --------
    >>> effect = PlantedEffect("street", x_px=100, y_px=250, size=0.5)
    >>> len(power(study, comparison, effect, designs=[(8, 1)], runs=1).by_design)
    1
    """
    place: dict[str, Any] = asdict(checked("effect", effect, PlantedEffect))
    place |= {"effect_percent": round(100 * place.pop("size"), 9), "designs": designs}
    return PowerRequest(comparison=comparison, runs=runs, shuffles=shuffles, seed=seed, **place).run(
        study, report
    )


@dataclass(frozen=True, kw_only=True, repr=False)
class PowerRequest(Request[Power]):
    """The settings of one run of `power`.

    By default the effect is planted at the first image's first ROI, or else above and left of its centre.

    Parameters
    ----------
    {PowerRequest}

    Examples
    --------
    >>> PowerRequest(comparison=comparison, effect_percent=30).completed(study).stimulus
    'street'
    """

    # The function takes these six as one `PlantedEffect`, and the command takes x and y as `--at`.
    stimulus: Annotated[
        str | None,
        Setting(
            "where the effect is planted (default: the first image)",
            key="image",
            argument=None,
            value_name="S",
        ),
    ] = None
    x_px: Annotated[
        float | None,
        Setting("the place's x, in pixels", flag=None, key="x", argument=None, label="x", unset="auto"),
    ] = None
    y_px: Annotated[
        float | None,
        Setting("the place's y, in pixels", flag=None, key="y", argument=None, label="y", unset="auto"),
    ] = None
    effect_percent: Annotated[
        float,
        Interval(ge=0, le=100),
        Setting(
            "the share of fixations that shift",
            flag="--effect",
            key="effect",
            argument=None,
            value_name="PERCENT",
            label="Shift (%)",
        ),
    ] = 15.0
    spread_deg: Annotated[
        float, Interval(ge=0.1, le=30), Setting("how far from the place they land, as an SD", argument=None)
    ] = 1.0
    variation: Annotated[
        float,
        Interval(ge=0, le=1),
        Setting("how far people's own shares lie from the mean share, as 0 to 1 of it", argument=None),
    ] = 1.0
    designs: Annotated[
        tuple[tuple[int, int], ...],
        Setting("the designs to try, as pairs of participants and repetitions", flag=None),
    ] = ()
    runs: RunCount = DEFAULT_RUNS
    shuffles: ShuffleCount = SHUFFLES

    name = "power"
    title = "Power"
    result_type = Power
    takes_term = "always"
    is_slow = True

    def effect(self, study: Study) -> PlantedEffect:
        stimulus = study.stimulus(self.stimulus or next(iter(study.stimuli)))
        sides_px = np.array([stimulus.width_px, stimulus.height_px])
        own = [
            roi.shape.corners.mean(axis=0)
            for roi in saved_rois(study)
            if roi.stimulus in (stimulus.name, EVERY_IMAGE)
        ]
        usual_x, usual_y = (own[0].clip(0, sides_px) if own else sides_px / 3).round()
        x_px = usual_x if self.x_px is None else self.x_px
        y_px = usual_y if self.y_px is None else self.y_px
        effect = PlantedEffect(
            stimulus.name, x_px, y_px, self.effect_percent / 100, self.spread_deg, self.variation
        )
        effect.check_on(stimulus)
        return effect

    def completed(self, study: Study) -> Self:
        effect = self.effect(study)
        return replace(self, stimulus=effect.stimulus, x_px=effect.x_px, y_px=effect.y_px)

    def compute(self, study: Study, report: Reporter) -> Power:
        return _simulated(self, study, report)


def _simulated(request: PowerRequest, study: Study, report: Reporter) -> Power:
    effect = request.effect(study)
    design = work_out_design(select(study, request.comparison))
    image = _image_for(design, effect)
    own = _size_of(design, image)
    designs = _sizes_to_try(design, own, request.designs)
    sizes = sorted({*_SIZES, effect.size})
    work = [(own, sizes), *((each, [effect.size]) for each in designs if each != own)]
    points: dict[tuple[DesignSize, float], PowerPoint] = {}
    for size_of_design, own_sizes in work:
        simulation = Simulation(
            Redrawn(design, image, *size_of_design), effect, len(design.rows), request.draws
        )
        for size in own_sizes:
            headlines = []
            for run in range(request.runs):
                done, total = len(points) * request.runs + run, (len(sizes) + len(work) - 1) * request.runs
                report(Progress("Planting effects", done, total))
                headlines.append(simulation.headline(size))
            points[size_of_design, size] = _point(size_of_design, size, headlines)
    return Power(
        effect=effect,
        images=len(design.rows),
        runs=request.runs,
        seed=request.seed,
        by_design=tuple(points[each, effect.size] for each in designs),
        by_size=tuple(points[own, size] for size in sizes),
    )


def _point(design: DesignSize, size: float, headlines: list[Test]) -> PowerPoint:
    found, runs = sum(each.passes for each in headlines), len(headlines)
    test_of = IN_GENERAL if any(each.can_generalise for each in headlines) else IN_SAMPLE
    return PowerPoint(*design, size, found / runs, *interval_of(found, runs), test_of)


def _image_for(design: Design, effect: PlantedEffect) -> ImageData:
    if design.has_one_map:
        raise GazediffError(
            "Power is simulated on one image, so not for a common map or a factor of the pictures."
        )
    name = design.name_for(effect.stimulus)
    if name not in design.rows:
        reasons = [each for each in design.not_tested if each.stimulus == name]
        raise nothing_to_test(reasons or [NotTested(effect.stimulus, "The filters rule it out.")])
    return image_named(design, name)


def _size_of(design: Design, image: ImageData) -> DesignSize:
    trials = np.unique(image.person * image.cells + image.cell, return_counts=True)[1]
    return len(image.participants), 1 if design.term.is_slope else round(float(np.median(trials)))


def _sizes_to_try(design: Design, own: DesignSize, asked: Sequence[DesignSize]) -> Sequence[DesignSize]:
    """The numbers of participants and repetitions that were asked for, or else some around the study's own."""
    fewest = 1 if design.kind == "within" else 2 * len(design.term.cells)
    for participants, repetitions in asked:
        require_range("The number of participants", participants, fewest, 1_000)
        require_range("The number of repetitions", repetitions, 1, 100)
    people, repeats = own
    # With fewer, the overall answer is another test: that of these participants.
    fewest = max(fewest, FEWEST_PEOPLE)
    return [*dict.fromkeys(asked)] or [
        (participants, repetitions)
        for repetitions in sorted({max(1, repeats // 2), repeats, 2 * repeats})
        for participants in sorted({max(fewest, round(people * factor)) for factor in (0.5, 1, 1.5, 2, 3)})
        if participants * repetitions <= max(_MOST_TRIALS, people * repeats)
    ]
