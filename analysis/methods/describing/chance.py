"""What an ROI would get by chance: the same measure, taken from scanpaths that the ROI cannot have attracted.

A host is a trial whose ROIs are measured. A donor is another trial, whose scanpath is laid over the host's ROIs.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints, group_rows, group_sums
from analysis.methods.measures.areas import Areas, Membership
from analysis.methods.measures.definitions import ROI_MEASURES
from analysis.methods.measures.in_rois import InRois
from analysis.methods.measures.scan import Scan, ratio
from analysis.methods.measures.waits import restricted_waits, watched_until

# Fewer scanpaths a trial only make its chance noisier, which the test allows for.
_MOST_PATHS, _FEWEST_PATHS, _MOST_FIXATIONS = 20, 2, 1_000_000
# An ROI whose namesakes on other pictures hold this share of the same fixations lies in one place on them all.
_SAME_PLACE = 0.9
# Fewer lenders than this do not show how a measure grows with a trial's length.
_FEWEST_LENDERS = 20


@dataclass(frozen=True, eq=False)
class Chance:
    """Arrays are (trials, ROIs), and NaN where a trial lacks the ROI or has no such chance."""

    values: dict[str, Floats]  # by measure
    reached: Floats  # how likely the trial is to reach the ROI at all
    allows_for_length: bool = False  # some values were adjusted to their trial's own length


def paths_a_trial(scan: Scan) -> int:
    return int(np.clip(_MOST_FIXATIONS // max(len(scan.trial), 1), _FEWEST_PATHS, _MOST_PATHS))


class Chances:
    """The chance levels of the ROIs in a scan's trials.

    limits: for each waiting time, such as the time to first fixation, the limit of its restricted mean.
    """

    def __init__(
        self, scan: Scan, areas: Areas, measures: Sequence[str], limits: Mapping[str, float]
    ) -> None:
        self._scan, self._areas, self._measures, self._limits = scan, areas, measures, limits
        self._members = Membership(scan, areas)
        self._hosts = np.flatnonzero(self._members.area[:, 0] >= 0)
        self.reached = self._by_roi(InRois(scan, self._members.is_inside).measure("reached"))

    def by_area(self, rng: np.random.Generator) -> Chance:
        """If no place drew gaze: each scanpath is shifted at random, and what leaves at one edge enters at the other.

        Every fixation is then equally likely anywhere, while timing and order stay. For an amount, such as dwell time,
        the mean over all shifts is known exactly: the trial's whole amount times the ROI's share of the area.
        """
        scan, host = self._scan, np.repeat(self._hosts, paths_a_trial(self._scan))
        copies = scan.only(host)
        size_px = scan.study.sizes_px[copies.picture][copies.trial]
        shifted_px = (copies.position_px + rng.random((len(host), 2))[copies.trial] * size_px) % size_px
        moved = replace(
            copies, position_px=np.where(copies.on_picture[:, None], shifted_px, copies.position_px)
        )
        amounts = [name for name in self._measures if ROI_MEASURES[name].is_amount]
        others = [name for name in self._measures if name not in amounts]
        chance = self._measured(copies, Membership(moved, self._areas), host, others)
        whole, shares = InRois(scan, scan.on_picture[:, None]), self._by_roi(self._members.area_shares)
        return replace(
            chance, values=chance.values | {name: whole.measure(name) * shares for name in amounts}
        )

    def by_other_pictures(self, rng: np.random.Generator) -> Chance:
        """The chance level if gaze followed habit alone.

        The same person's scanpaths from other pictures are laid over this one.
        Pictures without the ROI are donors too. An ROI that lies in the same place on all pictures has no such chance
        level, since it has attracted the gaze on the other pictures as well.
        """
        scan = self._scan
        host, donor = self._hosts_and_donors(rng)
        lent = scan.only(donor)
        sizes_px = scan.study.sizes_px[scan.picture]
        zoom = (sizes_px[host] / sizes_px[donor])[lent.trial]
        # Only the ROIs are the host's. All else that a measure reads is the lender's own.
        laid = replace(lent, trial_id=scan.trial_id[host], position_px=lent.position_px * zoom)
        members = Membership(laid, self._areas)
        chance = self._measured(lent, members, host, self._measures, donor)
        at_home = scan.places_of(donor)[0]
        for code in range(len(self._areas.names)):
            has_roi = (members.area == code).any(axis=1)[laid.trial]
            here, there = _inside(laid, members, code), _inside(scan, self._members, code)[at_home] & has_roi
            if (here & there).sum() >= _SAME_PLACE * (here | there).sum() > 0:
                for values in (chance.reached, *chance.values.values()):
                    values[:, code] = np.nan
        return chance

    def _hosts_and_donors(self, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Pairs of one person's trials, as hosts and their donors.

        The trials are put in a random circle, and each takes the next few as donors. So each is a donor as often as it
        has one. A donor must show another picture, unless ROIs vary by trial. Then one image can stand for many
        displays, and any other trial will do.
        """
        scan, pairs = self._scan, []
        person = scan.study.trial_labels["participant"].cat.codes.to_numpy()[scan.trial_id]
        for trials in group_rows(person).values():
            ring, steps = rng.permutation(trials), np.arange(1, min(len(trials), paths_a_trial(scan) + 1))
            ahead = (np.arange(len(ring))[:, None] + steps) % len(ring)
            pairs.append([np.repeat(ring, len(steps)), ring[ahead].ravel()])
        host, donor = np.hstack(pairs)
        is_other = self._areas.vary_by_trial | (scan.picture[host] != scan.picture[donor])
        is_used = is_other & np.isin(host, self._hosts)
        return host[is_used], donor[is_used]

    def _measured(
        self, paths: Scan, members: Membership, host: Ints, measures: Sequence[str], donor: Ints | None = None
    ) -> Chance:
        """Each host's mean of the measures, over the scanpaths that are laid over it.

        paths: those scanpaths, as trials.
        members: which ROIs their fixations fell in.
        donor: the trials that they come from, if they are not the hosts' own.
        """
        if not len(host):
            blanks = {name: np.full(self.reached.shape, np.nan) for name in measures}
            return Chance(blanks, np.full(self.reached.shape, np.nan))
        gaze, by_measure, allows_for_length = InRois(paths, members.is_inside, members), {}, False

        def of_hosts(values: Floats) -> Floats:
            is_known, trials = ~np.isnan(values), len(self._scan.trial_id)
            parts = np.where(is_known, values, 0), is_known.astype(float)
            return self._by_roi(ratio(*(group_sums(each, host, groups=trials) for each in parts)))

        for name in measures:
            values = gaze.measure(name)
            if name in self._limits:  # A restricted mean allows for length already.
                values = self._restricted(paths, members, name, values)
            elif donor is not None:
                change = self._for_length(values, members, host, donor)
                values, allows_for_length = values + change, allows_for_length or bool(change.any())
            by_measure[name] = of_hosts(values)
        return Chance(by_measure, of_hosts(gaze.measure("reached")), allows_for_length)

    @cached_property
    def _lengths(self) -> Floats:
        """(trials, 3) three measures of each trial's length.

        Amounts, such as dwell time, grow in step with the fixations and their time, while other measures level off.
        """
        scan = self._scan
        return np.column_stack(
            [scan.counts, np.log1p(scan.counts), scan.total(np.nan_to_num(scan.duration_ms))]
        )

    def _for_length(self, values: Floats, members: Membership, host: Ints, donor: Ints) -> Floats:
        """(scanpaths, slots) what each donor's value would gain if its scanpath were as long as its host's.

        Without this, an ROI would beat chance merely because its pictures were viewed for longer. How a value grows
        with length is estimated among the donors of one host, none of which the ROI can have attracted.
        """
        change = np.zeros(values.shape)
        for code in range(len(self._areas.names)):
            path, slot = np.nonzero((members.area == code) & ~np.isnan(values))
            if len(np.unique(donor[path])) < _FEWEST_LENDERS:
                continue
            lengths = self._lengths[donor[path]]
            _, own, count = np.unique(host[path], return_inverse=True, return_counts=True)
            centred = lengths - (group_sums(lengths, own, groups=len(count)) / count[:, None])[own]
            # Rounding must not pass for a difference in length.
            centred[np.abs(centred) < 1e-6] = 0
            slopes = np.linalg.lstsq(centred, values[path, slot], rcond=1e-9)[0]
            change[path, slot] = (self._lengths[host[path]] - lengths) @ slopes
        return change

    def _restricted(self, paths: Scan, members: Membership, name: str, waits: Floats) -> Floats:
        until, values = watched_until(paths, name), np.full(waits.shape, np.nan)
        for code in range(len(self._areas.names)):
            trial, slot = np.nonzero(members.area == code)
            if len(trial):
                values[trial, slot] = restricted_waits(
                    waits[trial, slot], until[trial], 0 * trial, name, self._limits[name]
                )[0]
        return values

    def _by_roi(self, by_slot: Floats) -> Floats:
        """Rearrange (trials, slots) values as (trials, ROIs). The last slot, which is 'elsewhere', is dropped."""
        area = self._members.area[:, :-1]
        trial, slot = np.nonzero(area >= 0)
        values = np.full((len(area), len(self._areas.names)), np.nan)
        values[trial, area[trial, slot]] = by_slot[trial, slot]
        return values


def _inside(scan: Scan, members: Membership, code: int) -> Bools:
    """(fixations,) whether each lies in this ROI."""
    return (members.is_inside & (members.area == code)[scan.trial]).any(axis=1)
