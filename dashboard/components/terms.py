"""The words that pages use, explained at the foot of each."""

from collections.abc import Iterable

from dash import html

_TERMS = {
    "p": "How often shuffled labels give a difference at least this large.",
    "Adjusted p": "p, allowing for the number of images, pairs or measures tested together.",
    "People in general": "Whether other people like these would show it too. That takes at least six participants.",
    "These participants": "A difference that they have, though they may not agree on which way it goes.",
    "Typicality": "How near a trial's gaze lies to where other people look.",
    "Confound": "Something else that differs between the levels, and could be the cause.",
    "Entropy": "How hard it is to tell the next ROI from the present one.",
    "Saccade": "The jump from one fixation to the next. None is counted over a lost or left-out fixation.",
    "Restricted mean": "A mean wait in which a trial that never got there counts as the time that all levels share.",
    "Accuracy": "How often the decoder names the right level for data that it has not seen.",
    "As published": "The paper's own test, for comparison. It finds effects in noise, and never gives the verdict.",
    "Mixed model": "A regression in which each person and each picture has its own level and its own effects.",
    "Marginal mean": "The model's mean for some levels, with the levels of other factors weighed equally.",
    "Simple effect": "A factor's effect at one level of another factor.",
    "Blur": "The width of the smoothing around each fixation.",
    "Cluster": "Neighbouring places or moments that differ in one direction, tested as a whole.",
    "ROI": "A region of interest: a shape that you draw on a picture.",
    "Chance": "What an ROI would get from its size alone, or from where the same people look on other pictures.",
    "Margin": "How far the ROI is shrunk (eroded) or grown (dilated) on every side.",
    "Partial η²": "The share of the variance, other effects aside, that an effect explains.",
    "SVM": "A support vector machine, a classifier. RBF is its curved form.",
    "Top five": "How often the right person is among the classifier's five best guesses.",
    "Reliability": "How far people's scores would keep their order with other pictures, from 0 to 1.",
    "Trait": "A column of numbers that differs between people and never within one, such as age.",
    "Matched and mismatched": "Gaze on the same picture, and on others, which share only the centre and habits.",
    "Type of viewer": "A cluster of people that holds on other pictures, and that a gap parts from the rest.",
    "Centre": "Where gaze lies on the other pictures. It needs no knowledge of this one, so it is the floor.",
    "Other people": "Everyone else's gaze on the same picture, as a map. It is the ceiling.",
    "Information gain": "How much likelier a map makes each fixation than the centre does. One bit is twice as likely.",
    "NSS": "A map's value at the fixations, in standard deviations above its mean. Chance is 0.",
    "AUC": "How often a map is higher at a fixation than at a random place. Chance is .5.",
    "Fold": "One round of training on part of the data and testing on the rest.",
    "False alarm": "A significant result where there is no effect. 5% is expected.",
    "Power": "How often a study of this size would find an effect that is really there.",
}


def terms(names: Iterable[str]) -> html.Details | None:
    entries = [part for name in names for part in (html.Dt(name), html.Dd(_TERMS[name]))]
    if not entries:
        return None
    return html.Details([html.Summary("Terms on this page"), html.Dl(entries)], className="terms")
