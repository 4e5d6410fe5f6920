"""A report as a paper in APA style, written from the results themselves."""

from collections.abc import Sequence
from typing import Any

from analysis._base.references import REFERENCES, cited_in
from analysis._base.words import counted, joined
from analysis.method.result import Result
from analysis.method.tested import Tested
from analysis.methods.decoding.result import DecodingResult
from analysis.methods.model.result import ModelResult
from analysis.reporting.captions import Captions
from analysis.reporting.document import DataFile, Document, Heading, Paragraph, plain_text
from analysis.reporting.findings import Findings
from analysis.reporting.method_section import add_method
from analysis.reporting.results_section import add_results, falls_with_confounds


def manuscript(findings: Findings, data_files: Sequence[DataFile] = ()) -> Document:
    study = findings.study
    document = Document(f"{study.name} (Simulated data)" if study.simulated else study.name)
    captions = Captions(document)
    document.add(Heading("Abstract", 1), Paragraph(_abstract(findings)))
    add_method(document, findings)
    add_results(document, findings, captions)
    cited = {key for block in document.blocks for key in cited_in(plain_text(block))}
    references = sorted((REFERENCES[key] for key in cited), key=str.casefold)
    document.add(Heading("References", 1), *(Paragraph(each, is_reference=True) for each in references))
    document.add(Heading("Supplementary material", 1))
    if figures := [figure for section in findings.sections for figure in captions.in_supplement(section)]:
        document.add(Heading("Further figures", 2), *figures)
    if data_files:
        document.add(Heading("Full tables", 2), *data_files)
    return document


def _abstract(findings: Findings) -> str:
    study, primary = findings.study, findings.primary
    people, images = (
        counted(len(study.levels("participant")), "participant"),
        counted(len(study.stimuli), "image"),
    )
    lines = [f"The data are {'simulated ' if study.simulated else ''}fixations of {people} on {images}."]
    if primary is None:
        lines.append("The planned test has no result.")
    else:
        lines += [
            f"{'Planned' if findings.planned else 'Primary'} test:",
            primary.result.answer,
            _size(primary.result),
        ]
    secondary = {each.heading: each.result for each in findings.tests if each is not primary}
    tested = {heading: result for heading, result in secondary.items() if isinstance(result, Tested)}
    if tested:
        passing = [
            f"‘{heading}’"
            + (" (though not with its confounds held equal)" if falls_with_confounds(result) else "")
            for heading, result in tested.items()
            if result.headline.passes
        ]
        outcome = f"{len(passing)} passed: {joined(passing, len(passing))}" if passing else "none passed"
        lines.append(f"Of {counted(len(tested), 'secondary permutation test')}, {outcome}.")
    if others := [f"‘{heading}’" for heading in secondary if heading not in tested]:
        lines.append(f"We also report {joined(others, len(others))}.")
    return " ".join(filter(None, lines))


def _size(result: Result[Any]) -> str:
    """For the two whose answers cover several effects, and so have no size of their own."""
    if isinstance(result, DecodingResult):
        return next(iter(result.sizes), "")
    return result.detail if isinstance(result, ModelResult) else ""
