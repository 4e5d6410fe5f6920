"""What each finished report was made from, and the files that it wrote. It outlasts the report's job."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from analysis import GazediffError, Study, saved_rois
from analysis.interface.content import KINDS
from analysis.interface.reports import PINS, PLANNED, written_files
from analysis.interface.storage import digest, private_folder, read_record, write_record
from analysis.interface.studies import MAPS, ROLES, folder_of


@dataclass(frozen=True)
class Receipt:
    folder: Path
    basis: dict[str, str]  # a digest of each thing that it rests on, by the words for that thing
    files: dict[str, list[str]]  # as the folder listed them, with their hashes

    @property
    def id(self) -> str:
        return digest(self.folder, self.files)

    @property
    def is_in_folder(self) -> bool:
        """False once another report has taken its place."""
        return self.files == written_files(self.folder)

    def content_of(self, name: str) -> bytes:
        path = self.folder / name
        content = path.read_bytes() if name in self.files and path.is_file() else None
        if content is None or hashlib.sha256(content).hexdigest() not in self.files[name]:
            raise GazediffError(f"{path} has been changed or deleted since this report was built.")
        return content


def basis_of(study: Study) -> dict[str, str]:
    folder = folder_of(study)
    return {
        "the data, exclusions or cleaning rules": study.fingerprint,
        "the ROIs": digest(saved_rois(study)),
        "the maps": digest(MAPS.read(folder)),
        "the kinds": digest(KINDS.read(folder)),
        "the pins": digest(PINS.read(folder)),
        "the planned test": digest(PLANNED.read(folder)),
        "the columns' roles": digest(ROLES.read(folder)),
    }


def _folder(study: Study) -> Path:
    return private_folder(f"reports/{digest(str(study.folder))}")


def keep_receipt(study: Study, question: str, receipt: Receipt) -> None:
    write_record(_folder(study) / f"{question}.json", receipt)


def last_receipt(study: Study, question: str) -> Receipt | None:
    return read_record(_folder(study) / f"{question}.json", Receipt)


def receipt_called(study: Study, receipt_id: str) -> Receipt:
    for path in _folder(study).glob("*.json"):
        if (receipt := read_record(path, Receipt)) and receipt.id == receipt_id and receipt.is_in_folder:
            return receipt
    raise GazediffError("This report has been replaced or deleted since the page showed it. Build it again.")
