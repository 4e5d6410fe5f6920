"""A report as a paper in APA style, written from the results themselves."""

from collections.abc import Sequence
from typing import Any

from analysis._base.references import REFERENCES, cited_in
from analysis._base.words import counted, joined
from analysis.methods.compare.result import DecodingResult
from analysis.methods.model.result import ModelResult
from analysis.pipeline.result import Result
from analysis.pipeline.tested import Tested
from analysis.reporting.captions import Captions
from analysis.reporting.document import DataFile, Document, Heading, Paragraph, plain_text
from analysis.reporting.findings import Findings
from analysis.reporting.method_section import add_method
from analysis.reporting.results_section import add_results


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
    elif findings.only_describes:
        lines.append(primary.result.answer)
    else:
        lines += [f"{'Planned' if findings.planned else 'Primary'} test:", *_in_short(primary.result)]
    secondary = {each.heading: each.result for each in findings.tests if each is not primary}
    tested = {heading: result for heading, result in secondary.items() if isinstance(result, Tested)}
    if tested:
        passing = [
            f"‘{heading}’" + (f" ({result.qualification})" if result.qualification else "")
            for heading, result in tested.items()
            if result.headline.passes
        ]
        names = f": {joined(passing, len(passing))}" if passing else ""
        lines.append(
            f"Of the secondary tests of the comparison, {len(passing)} of {len(tested)} passed{names}."
        )
    if others := [f"‘{heading}’" for heading in secondary if heading not in tested]:
        lines.append(f"We also report {joined(others, len(others))}.")
    return " ".join(filter(None, lines))


def _in_short(result: Result[Any]) -> list[str]:
    """The answer with its size. A confound is named here only if the answer turns on it."""
    if not isinstance(result, Tested):
        return [result.answer, result.detail if isinstance(result, ModelResult) else ""]
    is_in_doubt = result.falls_with_confounds or any(each.is_inseparable for each in result.confounds)
    sizes = result.sizes[:1] if isinstance(result, DecodingResult) else []
    return [result.answer if is_in_doubt else result.finding, *sizes]
