"""Guessing from a column's name and values whether it was fixed before the trial, or is an outcome of it.

If an outcome is mistaken for design, it can explain a true effect away, but the answer then names it. If design is
mistaken for an outcome, a false claim goes through without a warning. That is worse, so in doubt the guess is design.
"""

import re

import numpy as np
import pandas as pd

from analysis.study.model import Study
from analysis.study.role_names import Role

# Each pattern matches one whole word of a column's name.
_DESIGN_WORDS = re.compile(
    r"block|session|run|rep(etition)?|order|list|version|phase|position|serial|day|cond(ition)?|task|group|level"
    r"|difficulty|load|set(size)?|size|contrast|luminance|brightness|noise|blur|coherence|eccentricity|distance|angle"
    r"|orientation|salien(ce|cy)|clutter|complexity|intensity|volume|dose|distractors?|target|stim(ulus)?|cue|prime"
    r"|soa|isi|iti|delay|lag|jitter|foreperiod|exposure|presentation|preview"
)
_OUTCOME_WORDS = re.compile(
    r"\w*(rating|response|accuracy|confidence|reaction)\w*|rated|perceived|subjective|resp(onded)?|answers?|ans"
    r"|choices?|chosen?|decision|judge?ments?|key(s|press)?|button|click(ed|s)?|guess|report(ed)?|estimate|acc"
    r"|(in|is)?corr(ect(ness)?)?|errors?|hits?|miss(ed)?|success|found|detected|solved|score|performance|outcome"
    r"|result|(log)?rts?(ms)?|latency|conf|certainty|remember(ed)?|recall(ed)?|recogni([sz]ed|tion)|forgot(ten)?"
    r"|lik(ing|ed|ert)|preference|pleasantness|vividness|aware(ness)?|pupil"
)
# What a diagnosis brings with it, and how well a person did in the task.
_OUTCOME_WORDS_OF_PEOPLE = re.compile(
    r"symptoms?|severity|ados|adi|aq|srs|scq|cars|bdi|bai|phq|gad|hamd|madrs|stai|lsas|panss|sans|saps|ybocs|updrs"
    r"|mmse|moca|acc(uracy)?|correct|performance|dprime|rt|reaction|ratings?|confidence"
)
# These make design of a name that sounds like an outcome: correct_key, previous_response, response_deadline.
_SET_BEFORE = re.compile(
    r"\b((corr(ect)?|right|true) ?(ans(wer)?|resp(onse)?|key|button|side|option)"
    r"|prev(ious)?|prior|baseline|norm(ed|s)?|expected|mapping|hand|deadline|limit|window|cond(ition)?)\b"
)
_OUTCOME_LABELS = {"correct", "incorrect", "wrong", "error", "hit", "miss", "remembered", "forgotten"}
_MOST_CODES, _MOST_SETTINGS = 3, 12
_NEARLY_ALL = 0.8
_FEWEST_PEOPLE = 4


def guessed_role(study: Study, name: str) -> tuple[Role, str]:
    """The column's likely role, and the evidence for it in a few words."""
    owner, words = study.columns[name].belongs_to, re.findall(r"[^\W\d_]+", name.lower())
    if owner == "stimulus":
        return "design", "it belongs to the pictures"
    if _SET_BEFORE.search(" ".join(words)):
        return "design", "its name"
    if owner == "participant":
        is_outcome = any(map(_OUTCOME_WORDS_OF_PEOPLE.fullmatch, words))
        return ("outcome", "its name") if is_outcome else ("design", "it belongs to the participants")
    if _is_assigned_evenly(study.trials, name):
        return "design", "participants have each value equally often"
    if any(map(_OUTCOME_WORDS.fullmatch, words)):
        return "outcome", "its name"
    if any(map(_DESIGN_WORDS.fullmatch, words)):
        return "design", "its name"
    if _OUTCOME_LABELS.intersection(level.lower() for level in study.levels(name)):
        return "outcome", "its values"
    if study.columns[name].is_number and _varies_freely(study.trials, name):
        return "outcome", "it is a number that varies freely from trial to trial"
    return "design", "nothing shows that it follows the trial"


def _is_assigned_evenly(trials: pd.DataFrame, name: str) -> bool:
    people = trials["participant"]
    if people.nunique() < _FEWEST_PEOPLE or not 1 < trials[name].nunique() <= _MOST_SETTINGS:
        return False
    counts = pd.crosstab(people, trials[name])
    return bool((counts.max(axis="columns") == counts.min(axis="columns")).mean() >= _NEARLY_ALL)


def _varies_freely(trials: pd.DataFrame, name: str) -> bool:
    """Whether a column varies as a rating or a measurement does.

    A few codes do not, and nor do settings such as 2, 4 and 8, or the numbers of blocks.
    """
    values = np.unique(trials[name].dropna())
    if len(values) <= _MOST_CODES or (len(values) <= _MOST_SETTINGS and np.median(np.diff(values)) != 1):
        return False
    if "trial" not in trials or trials["trial"].dtype != float:
        return True
    steps = trials.sort_values("trial").groupby("participant", observed=True)[name].diff().dropna()
    is_regular = max((steps >= 0).mean(), (steps <= 0).mean()) >= _NEARLY_ALL
    return not (is_regular and trials[name].value_counts(normalize=True).max() <= 0.5)
