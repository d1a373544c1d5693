"""Walking a sheet's rows, in either layout, for the questions and answers that they hold."""

import re
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke.sheets.columns import IDENTITY_ROLES, KEY_ROLES, Role, fold, role_of
from marutsuke.sheets.headers import asks_something
from marutsuke.sheets.outline import Layout, Outline
from marutsuke.sheets.questions import Questions, question_from
from marutsuke.sheets.records import QuestionRecord
from marutsuke.sheets.values import code_of

_SUMMARY = re.compile(
    r"(?:全|全体|学年|クラス|学級|.{1,4}組|グループ|overall|group|class)?"
    r"(?:平均(?:得?点|値)?|合計点?|小?計|総計|(?:正答|正解|誤答|無答|得点|通過|受験|欠席)(?:率|者?数)|人数"
    r"|最[高低大小](?:得?点|値)?|中央値|標準偏差|以上|average|mean|median|total|sum)(?:\(.*\))?"
    r"|※.*|\(?注\d*\).*|注"
)
_AS_ROW_LABEL: dict[Role | None, Role] = {Role.ANSWER: Role.KEY, Role.SCORE: Role.POINTS}
_BRACKETED_POINTS = re.compile(r"[(（\[【]\s*(\d{1,3})\s*(?:点|points?|pts?)\s*[)）\]】]\s*$")
_OUT_OF = re.compile(r"[-\d.]+ / (\d{1,3}(?:\.\d+)?)")
_MAX_CACHED = 10_000


class Described(NamedTuple):
    """A row of a long sheet and the question that it is about; None for a footnote or a total."""

    number: int
    row: list[str]
    question: QuestionRecord | None


def is_summary(cell: str) -> bool:
    return len(cell) > 0 and not cell[-1].isdigit() and bool(_SUMMARY.fullmatch(fold(cell)))


def long_rows(outline: Outline, questions: Questions) -> Iterator[Described]:
    """Rows that describe a question alike share one QuestionRecord."""
    titles = outline.columns(Role.QUESTION)
    described = [index for index, role in enumerate(outline.roles) if role in KEY_ROLES]
    naming = titles or outline.columns(Role.TEXT) + outline.columns(Role.KEY)
    content = outline.column(Role.KEY if outline.layout is Layout.KEY else Role.ANSWER)
    people = [index for index, role in enumerate(outline.roles) if role in (Role.STUDENT, Role.NAME)]
    pick = itemgetter(*described, *naming) if naming or described else len
    seen: dict[object, QuestionRecord] = {}
    above: list[str] | None = None
    stated = _stated_apart(outline, titles, people)
    decider = outline.column(Role.DECIDED_BY)
    for number, row in outline.body():
        if (
            (decider is not None and code_of(row[decider]) == "nobody")
            or _is_footnote(row, content, people, naming)
            or (stated and row_label(row, people))
        ):
            yield Described(number, row, None)
            continue
        # A blank under a question means "as above", which is how merged cells come out in a CSV file.
        filled = row
        if above and "" in map(row.__getitem__, naming) and outline.layout is not Layout.GRADED:
            filled = _as_above(row, above, naming)
        above = filled
        cells = pick(filled)
        if cells not in seen or (outline.layout is Layout.KEY and not titles):
            if naming and not _title(filled, naming):
                raise MarutsukeError(
                    tr(
                        "{where}: the row does not say which question it is about. Fill in its question ID.",
                        where=outline.grid.where(number),
                    )
                )
            if len(seen) > _MAX_CACHED:
                seen.clear()
            title = _title(filled, titles)
            facts = [(outline.roles[at], filled[at]) for at in described] + stated.get(title, [])
            question = question_from(title, facts, outline.grid.where(number))
            if not titles:
                question.id = _made_up_title(outline, questions, question, number, bool(naming))
            seen[cells] = question
        yield Described(number, row, seen[cells])


def _stated_apart(
    outline: Outline, titles: list[int], people: list[int]
) -> dict[str, list[tuple[Role, str]]]:
    """By question, a key that has no column: 模範解答 in a student's place, or above a lone question."""
    stated: dict[str, list[tuple[Role, str]]] = {}
    answer = outline.column(Role.ANSWER)
    if answer is None or Role.KEY in outline.roles:
        return stated
    for row in outline.top()[:-1] if not titles else ():
        written = list(dict.fromkeys(cell for cell in row if cell.strip()))
        label, *value = written if len(written) > 1 else re.split("[:：]", written[0], maxsplit=1)
        if (role := role_of(label)) in KEY_ROLES and value:
            stated.setdefault("", []).append((Role(role), value[0]))
    for _, row in outline.body():
        if role := row_label(row, people):
            stated.setdefault(_title(row, titles), []).append((role, row[answer]))
    return stated


def _title(row: list[str], titles: list[int]) -> str:
    return "-".join(row[index].strip() for index in titles if row[index].strip())


def _is_footnote(row: list[str], content: int | None, people: list[int], naming: list[int]) -> bool:
    if content is not None and row[content].strip():
        # A note merged across the whole table is repeated in every column.
        return row[0] == row[-1] and row.count(row[0]) == len(row) > 2 and len(row[0]) > 1
    named = bool(_title(row, naming))
    if not named and not any(_has_words(row[index]) for index in people):
        return True
    if people and naming and not named:
        return any(is_summary(row[index]) or len(row[index]) > 20 for index in people)
    return any(is_summary(row[index]) for index in naming[:1])


def _as_above(row: list[str], above: list[str], naming: list[int]) -> list[str]:
    filled = list(row)
    for index in naming:
        if row[index].strip() and row[index] != above[index]:
            break
        filled[index] = above[index]
    return filled


def _made_up_title(
    outline: Outline, questions: Questions, question: QuestionRecord, number: int, is_described: bool
) -> str:
    if outline.layout is Layout.KEY:
        return questions.title_for(question.text, f"{number}")
    if is_described:
        return questions.title_for(question.text, question.key)
    return outline.grid.sheet or Path(outline.grid.path).stem or "問1"


def label_columns(outline: Outline) -> list[int]:
    """The columns of a wide sheet that say whose a row is."""
    first_answer = min(outline.answer_columns(), default=0)
    return [
        index
        for index, role in enumerate(outline.roles)
        if role in IDENTITY_ROLES or (index < first_answer and not outline.owners[index])
    ]


def row_label(row: list[str], labels: list[int]) -> Role | None:
    """What a wide sheet's row holds where it is no student's: 模範解答, 配点, 問題文 and so on."""
    cells = {row[index] for index in labels if index < len(row) and row[index].strip()}
    if labels and not cells:
        written = [cell for cell in row if cell.strip()]
        for held, fits in ((Role.TEXT, asks_something), (Role.POINTS, _BRACKETED_POINTS.fullmatch)):
            if len(written) > 1 and all(map(fits, written)):
                return held
    for cell in cells:
        role = role_of(cell.rstrip("0123456789０１２３４５６７８９①②③"))
        if len(cells) == 1 and role in _AS_ROW_LABEL:
            return _AS_ROW_LABEL[role]
        may_be_surname = len(cells) > 1 and cell.isascii() and " " not in cell  # such as Key
        if role in KEY_ROLES and not may_be_surname:
            return role
    return None


def is_remark(outline: Outline, row: list[str], labels: list[int]) -> bool:
    """Whether a wide sheet's row is a total, an example or a note rather than a student's."""
    people = [index for index in labels if outline.roles[index] in (Role.STUDENT, Role.NAME)]
    names = [row[index] for index in people if row[index].strip()]
    if all(map(is_summary, names)) and any(is_summary(row[index]) for index in labels):
        return True
    if names and fold(names[0]).strip("()【】") in ("例", "記入例", "入力例", "見本"):
        return True
    if names and all(row[index] == outline.header[index] for index in people):
        return True  # a further row of a header, with 番号 merged down over it
    written = {cell.strip() for cell in row} - {""}
    if len(written) == 1 and labels and re.search("[。、：]|[ぁ-ん].{14}", written.pop()) and not names[1:]:
        return any(row[index].strip() for index in labels)
    answers = (row[index] for index in outline.answer_columns())
    return not any(_has_words(row[index]) for index in labels) and not any(
        cell.strip("-ー 　") for cell in answers
    )


def _has_words(cell: str) -> bool:
    """A ruled line has none."""
    return any(map(str.isalnum, cell))


def shown_points(outline: Outline, column: int) -> float | None:
    """The points that a title states, as in 問1（2点）, or that a Google form gives as "0.00 / 2"."""
    title = outline.owners[column]
    parts = outline.columns(Role.OTHER, title) + outline.columns(Role.SCORE, title)
    scores = (next(outline.cells(index), "") for index in parts)
    found = _BRACKETED_POINTS.search(title) or next(filter(None, map(_OUT_OF.fullmatch, scores)), None)
    return (float(found[1]) or None) if found else None


def wide_questions(outline: Outline, is_key: bool = False) -> dict[int, QuestionRecord]:
    """What a wide sheet's labelled rows say of each question, by its answer column."""
    grid, labels = outline.grid, label_columns(outline)
    labelled = [
        (role, row)
        for index, row in enumerate(grid.rows)
        if not outline.header_index <= index < outline.body_index and (role := row_label(row, labels))
    ]
    if is_key and all(role is not Role.KEY for role, _ in labelled):
        others = [row for _, row in outline.body() if not row_label(row, labels)]
        labelled += [(Role.KEY, row) for row in others if len(others) == 1]
    labelled = list({(role, *row): (role, row) for role, row in labelled}.values())  # repeated for each class
    # A second 模範解答 row is another right answer.
    keys = [index for index, (role, _) in enumerate(labelled) if role is Role.KEY]
    for index in keys[1:]:
        labelled[index] = (Role.ALTERNATIVES, labelled[index][1])
    return {
        column: question_from(
            outline.owners[column],
            ((role, row[column]) for role, row in labelled if column < len(row)),
            grid.where(),
        )
        for column in outline.answer_columns()
    }
