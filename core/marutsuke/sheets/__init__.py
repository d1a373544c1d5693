"""Files to tables and back.

Reading runs formats (bytes to grids) → layouts (a sheet's header and columns) → plan (which sheets and
columns count) → assembly (questions, students and answers).
"""

from pathlib import Path

from marutsuke.sheets.assembly import assemble
from marutsuke.sheets.blanks import write_key, write_template
from marutsuke.sheets.columns import Role
from marutsuke.sheets.formats import EXTENSIONS
from marutsuke.sheets.mapping import Mapping
from marutsuke.sheets.records import AnswerRecord, QuestionRecord, Reading, Table
from marutsuke.sheets.sources import Paths, Sources

__all__ = [
    "EXTENSIONS",
    "AnswerRecord",
    "Mapping",
    "QuestionRecord",
    "Reading",
    "Role",
    "Sources",
    "Table",
    "assemble",
    "read",
    "read_pasted",
    "write_key",
    "write_template",
]


def read(paths: Paths, key: str | Path | None = None, mapping: Mapping | None = None) -> Reading:
    """Read one or several files as one test. A question that has no model answer gets an empty key."""
    return assemble(Sources.from_files(paths, key), mapping or Mapping())


def read_pasted(text: str, key: str | Path | None = None, mapping: Mapping | None = None) -> Reading:
    """Read cells copied from a spreadsheet, with their header row."""
    return assemble(Sources.from_pasted(text, key), mapping or Mapping())
