"""The folder of one of Pupil Cloud's enrichments: fixations.csv and gaze.csv, and sections.csv for both."""

from pathlib import Path

from analysis._base.errors import GazediffError, listed
from analysis.importing.options import as_role
from analysis.importing.roles import mapped
from analysis.importing.settings import ImportSettings
from analysis.importing.tables import TableFile

SECTIONS_FILE = "sections.csv"
_WANTED = ("wearername", "recordingname", "starteventname", "sectionstarttimens", "sectionendtimens")


def with_sections(table: TableFile, path: Path, settings: ImportSettings) -> TableFile:
    """Each row gets its section's wearer, start and end."""
    key = table.column("sectionid")
    if not key or not path.with_name(SECTIONS_FILE).is_file():
        return table
    listing = TableFile.open(path.with_name(SECTIONS_FILE), ["sectionid", *_WANTED])
    if not (own_key := listing.column("sectionid")):
        raise GazediffError(f"{SECTIONS_FILE} has no column 'section id'. Download the export again.")
    sections = listing.read().drop_duplicates(own_key).set_index(own_key)
    names = [name for pattern in _WANTED if (name := listing.column(pattern)) and name not in table.header]
    wearer, recording = listing.column("wearername"), listing.column("recordingid")
    is_told = "participant" in mapped(settings, [*table.header, *names])
    # The app records under the last wearer until someone chooses another.
    if (
        wearer
        and recording
        and not is_told
        and sections[wearer].nunique() == 1 < sections[recording].nunique()
    ):
        raise GazediffError(
            f"{SECTIONS_FILE}: all {sections[recording].nunique()} recordings have the wearer "
            f"{listed(sections[wearer].unique())}. If that is one person, say so with "
            f"{as_role('participant', wearer)}. If each is another, say so with {as_role('participant', recording)}."
        )
    return table.joined(key, sections[names])


def other_export(path: Path, settings: ImportSettings) -> Path | None:
    """Pupil's programs export gaze and its fixations side by side. The one to read instead of this, if any."""
    for gaze, fixations in (("gaze_positions_on_surface", "fixations_on_surface"), ("gaze", "fixations")):
        unwanted, wanted = (fixations, gaze) if settings.detector else (gaze, fixations)
        if path.name.startswith(unwanted):
            return path.with_name(path.name.replace(unwanted, wanted, 1))
    return None
