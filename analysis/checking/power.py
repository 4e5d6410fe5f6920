"""How often the verdict would find a planted effect, in designs of several sizes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from annotated_types import Interval

from analysis._base.checked import checked
from analysis._base.errors import GazediffError, require_range
from analysis._base.progress import Progress, Reporter
from analysis._base.setting import Setting
from analysis._base.words import ALPHA, counted
from analysis.checking.planting import PlantedEffect, Redrawn
from analysis.checking.runs import RunCount
from analysis.inference.effects import agreement_null
from analysis.inference.pvalues import Null, tail
from analysis.inference.scopes import PeopleScope, TrialScope
from analysis.inference.shuffles import Shuffles
from analysis.inference.verdicts import FEWEST_PEOPLE
from analysis.method.request import Request, ShuffleCount
from analysis.method.result import Result
from analysis.methods.features.place import BANDWIDTHS_DEG, Places
from analysis.question.comparison import Comparison
from analysis.question.design import Design, NotTested, nothing_to_test, work_out_design
from analysis.question.images import ImageData, image_named
from analysis.question.selection import select
from analysis.study.model import Study
from analysis.study.rois.saved import saved_rois

DEFAULT_RUNS = 200
WANTED_POWER = 0.8
_SIZES = (0.02, 0.05, 0.08, 0.12, 0.16, 0.2, 0.25, 0.3, 0.4, 0.6, 0.9)
# Larger designs take long to simulate, and add little to a plot.
_MOST_TRIALS, _MOST_IMAGES = 1_500, 40
DesignSize = tuple[int, int]  # participants and repetitions


@dataclass(frozen=True)
class PowerPoint:
    participants: int
    repetitions: int
    size: float
    power: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Power(Result["PowerRequest"]):
    """`by_design` has the chosen effect in several designs. `by_size` has several effects in the study's own."""

    effect: PlantedEffect
    images: int  # that the verdict is corrected over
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
        sizes, power = np.array([(0, 0), *((each.size, each.power) for each in self.by_size)]).T
        return (
            float(np.interp(WANTED_POWER, np.maximum.accumulate(power), sizes))
            if power.max() >= WANTED_POWER
            else None
        )

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(map(asdict, dict.fromkeys((*self.by_design, *self.by_size))))

    @property
    def answer(self) -> str:
        effect, own = self.effect, self.own
        design = f"{counted(own.participants, 'participant')} and {counted(own.repetitions, 'repetition')}"
        place = f"({effect.x_px:.0f}, {effect.y_px:.0f}) on {effect.stimulus}"
        found = f"would be found {WANTED_POWER:.0%} of the time"
        if (size := self.detectable_size) is None:
            return f"With {design}, no shift of fixations to {place} {found}."
        return f"With {design}, a shift of {size:.0%} of the fixations to {place} {found}."

    @property
    def detail(self) -> str:
        return f"A shift of {self.effect.size:.0%} would be found {self.own.power:.0%} of the time."

    @property
    def account(self) -> list[str]:
        effect = self.effect
        return [
            f"Each point is {self.runs} simulated studies, drawn from this image's real trials under new "
            f"labels (seed {self.seed}).",
            "In the first level, each fixation moves to the place with a chance of the effect's size, give or take "
            f"{effect.spread_deg:g}°. "
            "It is the same for everyone; an effect that varies between people is harder to find.",
            f"Power is that of the image's verdict, corrected over {counted(self.images, 'image')}, with the effect "
            "on this one alone.",
            "Other people would give other curves: from a small study, they can be off by 10 to 20 points.",
        ]

    def methods(self) -> str:
        return " ".join(["We simulated power.", *self.account[:3]])

    def numbers(self) -> dict[str, Any]:
        return {
            "power": self.table.to_dict("records"),
            "effect": asdict(self.effect),
            "detectable_size": self.detectable_size,
        }


def power(
    study: Study,
    comparison: Comparison,
    effect: PlantedEffect,
    *,
    designs: Sequence[tuple[int, int]] = (),
    runs: int = DEFAULT_RUNS,
    shuffles: int = 199,
    seed: int = 0,
    report: Reporter | None = None,
) -> Power:
    """`designs` are (participants, repetitions) pairs. By default they range around the study's own."""
    place: dict[str, Any] = asdict(checked("effect", effect, PlantedEffect))
    place |= {"effect_percent": round(100 * place.pop("size"), 9), "designs": designs}
    return PowerRequest(comparison=comparison, runs=runs, shuffles=shuffles, seed=seed, **place).run(
        study, report
    )


@dataclass(frozen=True, kw_only=True, repr=False)
class PowerRequest(Request[Power]):
    """By default the effect is planted at the first image's first ROI, or else above and left of its centre."""

    # The function takes these five as one `PlantedEffect`, and the command takes x and y as `--at`.
    stimulus: Annotated[
        str | None,
        Setting(
            "where the effect is planted (default: the first image)",
            key="image",
            argument=None,
            value_name="S",
        ),
    ] = None
    x_px: Annotated[float | None, Setting("of the place", flag=None, key="x", argument=None)] = None
    y_px: Annotated[float | None, Setting("of the place", flag=None, key="y", argument=None)] = None
    effect_percent: Annotated[
        float,
        Interval(ge=0, le=100),
        Setting(
            "the share of fixations that shift",
            flag="--effect",
            key="effect",
            argument=None,
            value_name="PERCENT",
        ),
    ] = 15.0
    spread_deg: Annotated[float, Setting("how far from the place they land, as an SD", argument=None)] = 1.0
    designs: Annotated[tuple[tuple[int, int], ...], Setting("participants and repetitions", flag=None)] = ()
    runs: RunCount = DEFAULT_RUNS
    shuffles: ShuffleCount = 199

    name = "power"
    title = "Power"
    result_type = Power
    is_slow = True

    def effect(self, study: Study) -> PlantedEffect:
        stimulus = study.stimulus(self.stimulus or next(iter(study.stimuli)))
        sides_px = np.array([stimulus.width_px, stimulus.height_px])
        own = [roi.shape.corners.mean(axis=0) for roi in saved_rois(study) if roi.stimulus == stimulus.name]
        usual_x, usual_y = (own[0].clip(0, sides_px) if own else sides_px / 3).round()
        x_px = usual_x if self.x_px is None else self.x_px
        y_px = usual_y if self.y_px is None else self.y_px
        effect = PlantedEffect(stimulus.name, x_px, y_px, self.effect_percent / 100, self.spread_deg)
        effect.check_on(stimulus)
        return effect

    def completed(self, study: Study) -> Self:
        effect = self.effect(study)
        return replace(self, stimulus=effect.stimulus, x_px=effect.x_px, y_px=effect.y_px)

    def compute(self, study: Study, report: Reporter) -> Power:
        return _simulated(self, study, report)


class Simulation:
    """The test of place on one image of a design, corrected over that many images."""

    def __init__(self, redrawn: Redrawn, effect: PlantedEffect, images: int, shuffles: Shuffles) -> None:
        self._redrawn = redrawn
        self._effect = effect
        simulated = min(images, _MOST_IMAGES)
        # Beyond the images that are simulated, the correction is Šidák's.
        self._alpha = 1 - (1 - ALPHA) ** (simulated / images)
        shuffles = replace(shuffles, count=max(shuffles.count, min(20_000, round(10 / self._alpha))))
        coding, rows = redrawn.coding, np.arange(len(redrawn.cell))
        is_few = (
            coding.unit.max() + 1 < FEWEST_PEOPLE
            and coding.multiplier is None
            and coding.varies_in_unit.all()
        )
        self._scope = (TrialScope if is_few else PeopleScope)(coding, shuffles, {"": rows}, rows)
        self._rng = shuffles.generator("planting")
        self._others = [self._null(0).joint for _ in range(simulated - 1)]

    def _null(self, size: float) -> Null:
        image = self._redrawn.image(replace(self._effect, size=size), self._rng)
        places = Places(image)
        return agreement_null(
            self._scope.effects("", image.trial_id, places.means), places.waves.spectra(*BANDWIDTHS_DEG)
        )

    def share_found(self, size: float, runs: int) -> float:
        others = np.max(self._others, axis=0) if self._others else np.array([-np.inf])
        p = []
        for _ in range(runs):
            z = self._null(size).joint
            # The other images are drawn once, so each run meets their shuffles in another order.
            largest = np.maximum(z, np.roll(others, self._rng.integers(len(z))))
            p.append(tail(largest, z[0]))
        return float(np.mean(np.array(p) <= self._alpha))


def _simulated(request: PowerRequest, study: Study, report: Reporter) -> Power:
    effect = request.effect(study)
    design = work_out_design(select(study, request.comparison))
    image = _image_for(design, effect)
    own = _size_of(design, image)
    designs = _sizes_to_try(design, own, request.designs)
    sizes = sorted({*_SIZES, effect.size})
    work = list(dict.fromkeys([*((own, size) for size in sizes), *((each, effect.size) for each in designs)]))

    @cache
    def simulation(size_of_design: DesignSize) -> Simulation:
        return Simulation(Redrawn(design, image, *size_of_design), effect, len(design.rows), request.draws)

    points = {}
    for done, (size_of_design, size) in enumerate(work):
        report(Progress("Planting effects", done, len(work)))
        found = simulation(size_of_design).share_found(size, request.runs)
        points[size_of_design, size] = PowerPoint(*size_of_design, size, found)
    return Power(
        effect=effect,
        images=len(design.rows),
        runs=request.runs,
        seed=request.seed,
        by_design=tuple(points[each, effect.size] for each in designs),
        by_size=tuple(points[own, size] for size in sizes),
    )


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
    """Those that were asked for, or else some around the study's own."""
    fewest = 1 if design.kind == "within" else 2 * len(design.term.cells)
    for participants, repetitions in asked:
        require_range("The number of participants", participants, fewest, 1_000)
        require_range("The number of repetitions", repetitions, 1, 100)
    people, repeats = own
    return asked or [
        (participants, repetitions)
        for repetitions in sorted({max(1, repeats // 2), repeats, 2 * repeats})
        for participants in sorted({max(fewest, round(people * factor)) for factor in (0.5, 1, 1.5, 2, 3)})
        if participants * repetitions <= max(_MOST_TRIALS, people * repeats)
    ]
