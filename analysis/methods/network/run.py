"""AlexNet over a study: one network and one control for each image, stored as each finishes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, Self

import numpy as np

from analysis._base.arrays import Ints
from analysis._base.errors import GazediffError
from analysis._base.progress import Reporter, progress_bar, silent
from analysis._base.setting import Setting
from analysis._base.torch_check import require_torch, torch_problem
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.methods.compare.holdout import Split, split_trials
from analysis.methods.compare.result import DecodingResult
from analysis.methods.network.inference import NetworkFit, infer
from analysis.methods.network.kept import KeptNetworks
from analysis.methods.network.settings import PRESETS, NetworkSettings, default_preset
from analysis.pipeline.request import Request
from analysis.question.balance import balance_of
from analysis.question.comparison import Comparison
from analysis.question.design import NotTested, nothing_to_test, work_out_design
from analysis.question.images import images_of
from analysis.question.selection import select
from analysis.question.spelling import spelt_one_way
from analysis.study.model import Study

Trained = tuple[Split, NetworkFit]


def alexnet(
    study: Study,
    comparison: Comparison,
    *,
    preset: str | NetworkSettings | None = None,
    stimuli: Sequence[str] = (),
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    device: str | None = None,
    report: Reporter | None = None,
) -> DecodingResult:
    """Train an AlexNet for each image to name the level from a single fixation, and test it on held-out trials.

    This is the decoder of Prosser et al. It takes minutes or hours, and has less power than `compare`. A saved study
    keeps each network's scores, so images that are already trained are not trained again.

    Parameters
    ----------
    {AlexNetRequest}
    preset
        "quick", "standard", "paper" or a `NetworkSettings`. The default is "standard" with a GPU, and "quick"
        without.

    Returns
    -------
    DecodingResult
        The test and the accuracy of each image that was trained.

    Examples
    --------
    >>> from dataclasses import replace
    >>> sharper = replace(PRESETS["quick"], sigma_deg=0.5)
    >>> result = alexnet(study, comparison, preset=sharper, stimuli=["street"])  # doctest: +SKIP
    """
    settings: dict[str, Any] = {
        "preset": preset or usual_preset(device),
        "stimuli": stimuli,
        "device": device,
    }
    return AlexNetRequest(comparison=comparison, shuffles=shuffles, seed=seed, **settings).run(study, report)


def usual_preset(device: str | None = None) -> str:
    if torch_problem():
        return default_preset("cpu")
    from analysis._base.devices import choose_devices

    return default_preset(choose_devices(device).devices[0].type)


@dataclass(frozen=True, kw_only=True, repr=False)
class AlexNetRequest(Request[DecodingResult]):
    """The settings of one run of `alexnet`. Its `stored` gives the result of the images that are trained so far.

    Parameters
    ----------
    {AlexNetRequest}
    preset
        "quick", "standard", "paper" or a `NetworkSettings`.

    Examples
    --------
    >>> request = AlexNetRequest(comparison=comparison, preset="paper")
    >>> request.settings.steps
    45000
    >>> print(request.stored(study))
    None
    """

    preset: Annotated[
        Literal["quick", "standard", "paper"] | NetworkSettings,
        Setting("the network's size and training (default: standard with a GPU, else quick)", label="Preset"),
    ] = "quick"
    stimuli: Annotated[
        tuple[str, ...], Setting("train only the images that are named", flag="--stimulus", value_name="S")
    ] = ()
    device: Annotated[
        str | None,
        Setting("the device: cpu, cuda, cuda:N or mps (default: every GPU that works)", value_name="D"),
    ] = field(default=None, compare=False)

    name = "alexnet"
    title = "AlexNet"
    takes_term = "always"
    is_stored = False
    is_slow = True
    is_symmetric = True

    @property
    def settings(self) -> NetworkSettings:
        return PRESETS[self.preset] if isinstance(self.preset, str) else self.preset

    def run(self, study: Study, report: Reporter | None = None) -> DecodingResult:
        networks = Networks(study, self)
        with progress_bar(report) as reporter:
            return networks.infer(networks.train(reporter))

    def stored(self, study: Study) -> DecodingResult | None:
        networks = Networks(study, self)
        return networks.infer(fits) if (fits := networks.stored()) else None

    @classmethod
    def run_before(cls, study: Study) -> list[Self]:
        names: dict[NetworkSettings, Any] = {settings: name for name, settings in PRESETS.items()}
        return [
            cls(comparison=comparison, preset=names.get(settings, settings), seed=seed)
            for comparison, settings, seed in KeptNetworks(study).recipes()
        ]


@dataclass(frozen=True)
class TimeEstimate:
    device: str
    devices: int
    preset: str
    image_s: float  # for one image's network and its control
    notes: tuple[str, ...] = ()  # why it is slower than it could be

    def total_s(self, images: int) -> float:
        return math.ceil(images / self.devices) * self.image_s


@dataclass(frozen=True, eq=False)
class _LevelOrder:
    comparison: Comparison
    place_of_level: Ints  # where each level, as it was asked for, stands in this order


def _orders_of_levels(study: Study, asked: Comparison, levels: tuple[str, ...]) -> list[_LevelOrder]:
    """The orders of the levels under which a network may have been saved.

    The study's own order comes first. The others are the order that is asked for and, with two levels, its reverse.
    """
    comparisons = [spelt_one_way(study, asked, in_any_order=True), asked]
    if asked.against:
        comparisons.append(replace(asked, levels=asked.against, against=asked.levels))
    elif len(levels) == 2:
        comparisons.append(replace(asked, levels=levels[::-1]))
    orders: dict[tuple[int, ...], _LevelOrder] = {}
    for each in comparisons:
        places: tuple[int, ...]
        if asked.against:
            places = (0, 1) if {*each.levels} == {*asked.levels} else (1, 0)
        else:
            own = each.levels or sorted(levels, key=study.levels(asked.factor).index)
            places = tuple(map(own.index, levels))
        orders.setdefault(places, _LevelOrder(each, np.array(places)))
    return list(orders.values())


class Networks:
    """The networks of one request, whether trained yet or not."""

    def __init__(self, study: Study, request: AlexNetRequest) -> None:
        self.request, self.settings = request, request.settings
        self._selection, self._kept = select(study, request.comparison), KeptNetworks(study)
        design = work_out_design(self._selection)
        if not design.term.has_classes or design.term.adjust or design.has_one_map:
            raise GazediffError(
                "AlexNet names the levels of one factor, on each picture alone. "
                "A slope, an interaction, a covariate, a "
                "factor of the pictures and a common map are answered by compare and maps (Overview and Heatmaps)."
            )
        self._not_tested = design.not_tested
        if wanted := {study.stimulus(name).name for name in request.stimuli}:
            self._not_tested = tuple(each for each in design.not_tested if each.stimulus in wanted)
            if not {*map(design.name_for, wanted)} & {*design.rows}:
                raise nothing_to_test(
                    self._not_tested or [NotTested(request.stimuli[0], "The filters rule it out.")]
                )
            wanted = {
                *design.trials["stimulus"][design.trials["image"].isin([*map(design.name_for, wanted)])]
            }
            design = design.on_pictures(wanted, "It was not asked for.")
        self._design, self._images = design, {image.name: image for image in images_of(design)}
        self._orders = _orders_of_levels(study, request.comparison, design.term.levels)
        # Networks are trained with the levels in the first of those orders, whichever was asked for.
        self._splits = {name: self._split(name, self._orders[0]) for name in self._images}

    @property
    def images(self) -> list[str]:
        return list(self._splits)

    def _split(self, name: str, order: "_LevelOrder") -> Split:
        image = self._images[name]
        image = replace(image, cell=order.place_of_level[image.cell])
        return split_trials(image, self.request.seed, self.settings.held_out, self.settings.held_out_share)

    def _load(self, name: str) -> Trained | None:
        """An image's saved network, if there is one, with its levels put in the order that was asked for."""
        for order in self._orders:
            split = self._splits[name] if order is self._orders[0] else self._split(name, order)
            if fit := self._kept.load(split, order.comparison, self.settings, self.request.seed):
                return self._as_asked(split, fit, order)
        return None

    def _as_asked(self, split: Split, fit: NetworkFit, order: "_LevelOrder") -> Trained:
        rows = order.place_of_level
        return (
            replace(split, image=self._images[split.image.name]),
            replace(fit, scores=fit.scores[rows], control_scores=fit.control_scores[rows]),
        )

    def stored(self) -> dict[str, Trained]:
        return {name: trained for name in self._images if (trained := self._load(name))}

    def infer(self, fits: dict[str, Trained]) -> DecodingResult:
        fitted = [fits[name] for name in self._images if name in fits]
        trials = self._design.trials
        design = self._design.on_pictures(
            {*trials["stimulus"][trials["image"].isin(fits)]}, "It is not trained."
        )
        untrained = [NotTested(name, "It is not trained.") for name in self._images if name not in fits]
        result = replace(
            infer(design, fitted, self.request.draws),
            balance=balance_of(design),
            not_tested=(*self._not_tested, *untrained),
        )
        return result.attached(self.request, self._selection.study)

    def estimate(self, report: Reporter = silent) -> TimeEstimate:
        """Estimate how long the training will take, by timing a few real steps."""
        require_torch()
        from analysis._base import devices
        from analysis.methods.network.self_check import back_end_for
        from analysis.methods.network.training import Trainer

        name, split = next(iter(self._splits.items()))
        choice = devices.choose_devices(self.request.device)
        with devices.holding_one(choice.devices, report) as device, devices.memory_refusal(device, name):
            back_end = back_end_for(device, self.settings)
            trainer = Trainer(split, self.settings, self.request.draws.generator(), device, back_end.learner)
            image_s = 2 * self.settings.steps * trainer.time_a_step_s()
        notes = (*choice.notes, *back_end.notes)
        return TimeEstimate(device.type, len(choice.devices), self.settings.preset, image_s, notes)

    def train(self, report: Reporter = silent) -> dict[str, Trained]:
        if len(fits := self.stored()) == len(self._splits):
            return fits
        require_torch()
        from analysis.methods.network.fitting import TrainingOrder, train_all

        request = self.request
        recipe = self._orders[0].comparison, self.settings, request.seed
        orders = [
            TrainingOrder(
                split, *recipe, key=self._kept.key(split, self.settings, request.seed), device=request.device
            )
            for name, split in self._splits.items()
            if name not in fits
        ]

        def keep(name: str, train: Callable[[], NetworkFit]) -> None:
            if (trained := self._load(name)) is None:
                self._kept.save(self._splits[name], fit := train())
                trained = self._as_asked(self._splits[name], fit, self._orders[0])
            fits[name] = trained

        train_all(orders, keep, lambda progress: report(replace(progress, saved_images=len(fits))))
        return fits
