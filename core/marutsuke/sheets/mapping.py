"""The teacher's own word on what the columns mean, where the headers do not say."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from marutsuke.folders import user_folder
from marutsuke.sheets.columns import Role
from marutsuke.sheets.writing import replacing

NO_HEADER = 0


@dataclass
class Mapping:
    columns: dict[str, Role] = field(default_factory=dict)  # by header, or by column letter
    header_row: int | None = None  # its number in the sheet, or NO_HEADER
    sheets: tuple[str, ...] = ()  # the sheets to take answers from; all by default
    known: dict[str, dict[int, Role]] = field(default_factory=dict)  # by header signature, then column index

    @classmethod
    def remembered(cls) -> "Mapping":
        """The roles chosen earlier. They apply only to sheets with the very same headers."""
        try:
            stored = json.loads(_store().read_text(encoding="utf-8"))
            return cls(
                known={
                    name: {int(at): Role(role) for at, role in roles.items()}
                    for name, roles in stored.items()
                }
            )
        except (OSError, ValueError, TypeError, AttributeError):
            return cls()  # the preview shows the outcome, so a lost preference costs a few clicks

    def remember(self) -> None:
        # A sheet with no header has no signature to know it by.
        known = {name: roles for name, roles in self.known.items() if name}
        with replacing(_store()) as file:
            file.write(json.dumps(known).encode())


def _store() -> Path:
    return user_folder() / "column-mappings.json"
