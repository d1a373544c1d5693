"""Classes that no column gives: from heading rows, and from the names of sheets and files."""

import re
from collections import Counter
from pathlib import Path

from marutsuke.sheets.grid import Grid
from marutsuke.sheets.outline import Outline

_CLASS_NAME = re.compile(r"(?:\d+年\s*)?(?:\d+|[A-ZＡ-Ｚ])組|^\d-[\dA-Z]$|^[Cc]lass\s?\w{1,2}$")


def class_headings(outline: Outline) -> dict[int, str]:
    """Where classes follow one another down a sheet, each one's name by its row; the first is at 0."""
    rows, headings = outline.grid.rows, {}
    for index, row in enumerate(rows):
        if "" in row or len(row) == 1 or row[0] == row[1]:
            written = {*row} - {""}
            found = _CLASS_NAME.search(written.pop().strip()) if len(written) == 1 else None
            if found and index < outline.body_index:
                headings[0] = found[0]
            elif found and (
                rows[outline.header_index] in rows[index + 1 : index + 4]
                or (found[0] == found.string and 0 in headings)
            ):
                headings[outline.grid.numbers[index]] = found[0]
    return headings if any(headings) else {}


def classes_from_names(grids: list[Grid], asked: list[set[str]]) -> list[str]:
    """A class for each sheet: its name or its file's, where that names a class or tells sheets apart."""
    times_asked = Counter(question for questions in asked for question in questions)
    sheets_in = Counter(grid.path for grid in grids)
    stems = Counter(Path(path).stem for path in sheets_in)
    sheet_names = Counter(grid.sheet for grid in grids)
    names = []
    for grid, questions in zip(grids, asked, strict=True):
        path = Path(grid.path)
        in_sheet, in_file = _CLASS_NAME.search(grid.sheet), _CLASS_NAME.search(path.stem)
        # Sheets that share no question hold the same students' answers to different questions.
        has_rivals = any(times_asked[question] > 1 for question in questions)
        file = path.stem if stems[path.stem] == 1 else f"{path.parent.name}/{path.stem}"
        if has_rivals and sheets_in[grid.path] > 1:
            name = in_sheet[0] if in_sheet else grid.sheet
            names.append(name if sheet_names[grid.sheet] == 1 else f"{file} {name}")
        elif in_file and stems[path.stem] == 1:
            names.append(in_file[0])
        elif in_sheet and sheet_names[grid.sheet] == 1:
            names.append(in_sheet[0])
        else:
            names.append(file if has_rivals else "")
    return names
