"""Files to tables and back."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from marutsuke.sheets.records import AnswerRecord, QuestionRecord, Reading, Table

__all__ = ["AnswerRecord", "QuestionRecord", "Reading", "Table", "read"]


def read(
    paths: str | Path | Sequence[str | Path], key: str | Path | None = None, mapping: None = None
) -> Reading:
    """Read plain UTF-8 CSV files as one test."""
    files = [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]
    questions: dict[str, QuestionRecord] = {}
    reading = Reading([], [], [], [str(path.resolve()) for path in files])
    for path in files:
        header, *rows = csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")))
        for index, row in enumerate(rows):
            cell = dict(zip(header, row, strict=True)).get
            name = cell("問題ID") or cell("模範解答", "")
            alternatives = tuple(cell("別解", "").splitlines())
            points = float(cell("配点", "")) if cell("配点") else None
            question = QuestionRecord(name, cell("問題文", ""), cell("模範解答", ""), alternatives, points)
            question.conditions = cell("条件", "")
            questions.setdefault(name, question)
            answer = AnswerRecord("", cell("生徒ID", str(index + 1)), cell("氏名", ""), name, cell("解答", ""))
            answer.mark = {"1": "correct", "0": "incorrect"}.get(cell("正誤", ""))
            answer.source = (len(reading.tables), index)
            reading.answers.append(answer)
        reading.tables.append(Table(str(path), "", header, rows))
    reading.questions = list(questions.values())
    return reading
