"""Tables for the reports."""

import re
from collections.abc import Iterable, Sequence

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$]")


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """Cells can quote the user's text, which must stay text."""
    cells = [[_MARKUP.sub(r"\\\g<0>", str(cell)) for cell in row] for row in (header, *rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (cells[0], ["---"] * len(header), *cells[1:]))
