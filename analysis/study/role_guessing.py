"""Whether a column was fixed before the trial or follows it, as far as its name and its values show.

An outcome that is taken for design can explain a true effect away, but the answer then names it. A column of the
design that is taken for an outcome lets a false claim through unqualified. So design is the guess in doubt.
"""

import re

import pandas as pd

from analysis.study.model import Study
from analysis.study.role_names import Role

# Each matches one word of a column's name. Those of the design go first: correct_key is no outcome.
_DESIGN_WORDS = re.compile(
    r"block|session|run|rep(etition)?|order|list|version|phase|position|serial|day|cond(ition)?|task|group|instructions?"
    r"|difficulty|load|set(size)?|size|contrast|luminance|brightness|noise|blur|coherence|eccentricity|dose"
    r"|soa|isi|iti|delay|lag|jitter|foreperiod|exposure|presentation|preview|deadline|limit|cue|prime|validity"
    r"|mapping|hand|expected|norm(ed|s)?|prev(ious)?|prior|baseline|pre"
)
_RIGHT_ANSWER = re.compile(r"(corr(ect)?|right|true) (ans(wer)?|resp(onse)?|key|button|side|option)\b")
_OUTCOME_WORDS = re.compile(
    r"ratings?|rated|resp(onses?|onded)?|answers?|ans|choices?|chosen?|decision|judge?ments?|key(press)?|keys|button"
    r"|click(ed|s)?|guess|report(ed)?|estimate|acc(uracy)?|(in|is)?corr(ect(ness)?)?|errors?|hits?|miss(ed)?"
    r"|success|found|detected|solved|score|performance|points|outcome|result|(log)?rts?(ms)?|reaction(time)?"
    r"|responsetime|latency|conf(idence)?|certainty|remember(ed)?|recall(ed)?|recogni([sz]ed|tion)|forgot(ten)?"
    r"|lik(ing|ed|ert)|preference|pleasantness|attractiveness|vividness|valence|arousal|effort|aware(ness)?|pupil"
)
_OUTCOME_LABELS = {"correct", "incorrect", "wrong", "error", "hit", "miss", "remembered", "forgotten"}
# What a diagnosis brings with it, and how well a person did in the task.
_OUTCOME_WORDS_OF_PEOPLE = re.compile(
    r"symptoms?|severity|ados|adi|aq|srs|scq|cars|bdi|bai|phq|gad|hamd|madrs|stai|lsas|panss|sans|saps|ybocs|updrs"
    r"|mmse|moca|acc(uracy)?|correct|performance|dprime|rt|reaction|ratings?|confidence"
)
# With more values than a yes and a no, a number is a scale or a measurement.
_MOST_CODES = 2
_NEARLY_ALL = 0.8


def guessed_role(study: Study, name: str) -> tuple[Role, str]:
    """Also the evidence, in a few words."""
    owner, words = study.columns[name].belongs_to, re.findall(r"[^\W\d_]+", name.lower())
    if owner == "stimulus":
        return "design", "it belongs to the pictures"
    if _RIGHT_ANSWER.search(" ".join(words)) or any(map(_DESIGN_WORDS.fullmatch, words)):
        return "design", "its name"
    if owner == "participant":
        is_outcome = any(map(_OUTCOME_WORDS_OF_PEOPLE.fullmatch, words))
        return ("outcome", "its name") if is_outcome else ("design", "it belongs to the participants")
    if pattern := _pattern_of(study, name):
        return "design", pattern
    if any(map(_OUTCOME_WORDS.fullmatch, words)):
        return "outcome", "its name"
    if _OUTCOME_LABELS.intersection(level.lower() for level in study.levels(name)):
        return "outcome", "its values"
    if study.columns[name].is_number and study.trials[name].nunique() > _MOST_CODES:
        return "outcome", "it is a number that varies freely from trial to trial"
    return "design", "nothing shows that it follows the trial"


def _pattern_of(study: Study, name: str) -> str | None:
    """A regularity that only an experimenter makes."""
    trials = study.trials
    values, people = trials[name].dropna(), trials["participant"]
    if people.nunique() < 4 or not 1 < values.nunique() <= people.value_counts().max():
        return None
    counts = pd.crosstab(people, values)
    # Most people always right would share their counts too, but not with each value as often as the others.
    is_even = counts.max(axis="columns") == counts.min(axis="columns")
    if is_even.mean() >= _NEARLY_ALL:
        return "each participant has each value equally often"
    return None
