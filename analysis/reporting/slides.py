"""What a report's deck shows."""

from analysis._base.errors import GazediffError
from analysis.figures.exhibit import Exhibit
from analysis.methods.summary import Summary
from analysis.reporting.abstract import scope_of
from analysis.reporting.contents import identity_of
from analysis.reporting.deck import Slide
from analysis.reporting.findings import Findings, Section
from analysis.reporting.pins import Pin, pins_of
from analysis.study.model import Study


def cover_of(findings: Findings) -> str:
    """The report's question, unless the slides are pins of which none answers it."""
    study, pins = findings.study, _shown_pins(findings.study)
    has_leading_test = not isinstance(findings.sections[0].result, Summary)
    asked = identity_of(findings.tests[0].result.request, study)
    if not pins or has_leading_test or any(identity_of(pin.request(study), study) == asked for pin in pins):
        return findings.subtitle
    return f"Pinned views. Each slide says what it shows.\n{scope_of(study, None)}".strip()


def _shown_pins(study: Study) -> list[Pin]:
    return [pin for pin in pins_of(study) if not pin.lack(study)]


def slides_of(findings: Findings) -> list[Slide]:
    """The pins or, without any, every section. A planned or leading test comes first in both cases."""
    study, first = findings.study, findings.sections[0]
    pins = _shown_pins(study)
    if not pins:
        return [slide for section in findings.sections for slide in _slides(findings, section)]
    leading = [] if isinstance(first.result, Summary) else _slides(findings, first)
    return [*leading, *(Slide(_pinned(pin, study), pin.note, pin.scope(study)) for pin in pins)]


def _slides(findings: Findings, section: Section) -> list[Slide]:
    result = section.result
    scope = scope_of(findings.study, None if isinstance(result, Summary) else result.comparison)
    if result.request == findings.planned:
        scope = f"The planned test. {scope}".strip()
    return [Slide(each, "", scope) for each in section.of_all + section.by_image[:1]]


def _pinned(pin: Pin, study: Study) -> Exhibit:
    try:
        return pin.exhibit(study)
    except GazediffError as error:
        return Exhibit("This pinned view has no result.", str(error))
