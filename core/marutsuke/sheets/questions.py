"""Gathering a test's questions from the rows that describe them, and finding a question's entry in a key."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke.sheets.columns import Role, fold, heading
from marutsuke.sheets.headers import question_number
from marutsuke.sheets.records import QuestionRecord
from marutsuke.sheets.values import parse_points

_MAX_VERSIONS = 200


def question_from(title: str, cells: Iterable[tuple[Role, str]], where: str) -> QuestionRecord:
    stated: dict[Role, str] = {}
    for role, cell in cells:
        if cell.strip():
            stated[role] = f"{stated[role]}\n{cell.strip()}" if role in stated else cell.strip()
    try:
        points = parse_points(stated.get(Role.POINTS, ""))
    except ValueError:
        raise MarutsukeError(
            tr(
                '{where}: the points "{value}" are not a number. Write one such as 2.',
                where=where,
                value=stated[Role.POINTS][:20],
            )
        ) from None
    alternatives = (line.strip() for line in re.split(r"[\r\n]", stated.get(Role.ALTERNATIVES, "")))
    return QuestionRecord(
        title,
        stated.get(Role.TEXT, ""),
        stated.get(Role.KEY, ""),
        tuple(dict.fromkeys(filter(None, alternatives))),
        points,
        *(stated.get(role, "") for role in (Role.VIEWPOINT, Role.CONDITIONS, Role.ELEMENTS, Role.KIND)),
    )


def key_cells(question: QuestionRecord) -> dict[Role, str]:
    """The cells that `question_from` reads back as this question."""
    return {
        Role.QUESTION: question.id,
        Role.TEXT: question.text,
        Role.KEY: question.key,
        Role.ALTERNATIVES: "\n".join(re.sub(r"[\r\n]+", " ", text) for text in question.alternatives),
        Role.POINTS: "" if question.points is None else f"{question.points:.15g}",
        Role.VIEWPOINT: question.viewpoint,
        Role.CONDITIONS: question.conditions,
        Role.ELEMENTS: question.elements,
        Role.KIND: question.kind,
    }


def complete(question: QuestionRecord, other: QuestionRecord) -> None:
    """Fill in what `question` leaves blank. Another key's 別解 and elements are not this key's."""
    same_key = _agree(question.key, other.key)
    for name in ("text", "viewpoint", "conditions", *(("key", "elements", "kind") if same_key else ())):
        setattr(question, name, getattr(question, name) or getattr(other, name))
    question.points = other.points if question.points is None else question.points
    if same_key and other.alternatives:
        question.alternatives = tuple(dict.fromkeys(question.alternatives + other.alternatives))


class _Version(NamedTuple):
    question: QuestionRecord
    scope: object
    where: str


class Questions:
    """One title with two keys is two questions where the class or the wording differs, and else a mistake."""

    def __init__(self) -> None:
        self.by_id: dict[str, QuestionRecord] = {}
        self.notes: list[str] = []
        self._versions: dict[str, list[_Version]] = {}
        self._untitled: dict[tuple[str, str], str] = {}

    def title_for(self, text: str, key: str) -> str:
        """A title for a question that is known only by its wording and key."""
        return self._untitled.setdefault((text.strip(), key.strip()), f"問{len(self._untitled) + 1}")

    def add(self, draft: QuestionRecord, scope: object, where: str) -> QuestionRecord:
        versions = self._versions.setdefault(_squeeze(draft.id), [])
        for version in sorted(versions, key=lambda version: version.scope == scope)[::-1]:
            role = _disagreement(version.question, draft)
            if role is None:
                complete(version.question, draft)
                return version.question
        for version in versions:
            if len(versions) >= _MAX_VERSIONS or (
                version.scope == scope and _agree(version.question.text, draft.text)
            ):
                raise MarutsukeError(
                    tr(
                        '{where}: the {field} of "{question}" differs from that at {other}. '
                        "Make them the same, or give each question its own ID.",
                        where=where,
                        field=heading(_disagreement(version.question, draft) or Role.KEY),
                        question=draft.id,
                        other=version.where,
                    )
                )
        question, count = replace(draft), 1
        while question.id in self.by_id:
            count += 1
            question.id = f"{draft.id} #{count}"
        if versions:
            self.notes.append(
                tr(
                    '{where}: "{question}" differs from the one at {other}, so it is graded '
                    'separately as "{new}".',
                    where=where,
                    question=draft.id,
                    other=versions[0].where,
                    new=question.id,
                )
            )
        versions.append(_Version(question, scope, where))
        self.by_id[question.id] = question
        return question


class Key:
    """A key's questions, found by wording, title or number. A name that fits two of them finds neither."""

    def __init__(self, questions: Iterable[QuestionRecord] = ()) -> None:
        self.questions = list(questions)
        self._by_text = self._index((_wording(question.text), question) for question in self.questions)
        self._by_id = self._index((_squeeze(question.id), question) for question in self.questions)
        self._by_number = self._index((_number(question.id), question) for question in self.questions)

    def find(self, title: str, text: str = "") -> QuestionRecord | None:
        numbered = question_number(title)
        return (
            self._by_text.get(_wording(text))
            or self._by_id.get(_squeeze(title))
            or self._by_text.get(_wording(title))
            or self._by_text.get(_wording(numbered[1] if numbered else ""))
            or self._by_number.get(_number(title))
        )

    @staticmethod
    def _index(named: Iterable[tuple[str, QuestionRecord]]) -> dict[str, QuestionRecord | None]:
        index: dict[str, QuestionRecord | None] = {}
        for name, question in named:
            index[name] = question if name and name not in index else None
        return index


def _wording(text: str) -> str:
    """Without the points that a form prints after it. Signs and decimal points tell questions apart."""
    text = re.sub(r"[(（]\s*\d+\s*(?:点|points?)\s*[)）]\s*$", "", text)
    return fold(re.sub(r"[-.](?=\d)", lambda sign: f"<{ord(sign[0])}>", text))


def _number(title: str) -> str:
    numbered = question_number(title)
    return numbered[0] if numbered else ""


def _squeeze(text: str) -> str:
    return "".join(text.split()).translate(_NARROW)


# NFKC would also make 10² the same as 102.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def _agree(first: str, second: str) -> bool:
    return (
        not first
        or not second
        or first == second
        or _squeeze(first).rstrip("。") == _squeeze(second).rstrip("。")
    )


def _disagreement(first: QuestionRecord, second: QuestionRecord) -> Role | None:
    if not _agree(first.key, second.key):
        return Role.KEY
    if not (first.key and second.key) and not _agree(first.text, second.text):
        return Role.TEXT
    if None not in (first.points, second.points) and first.points != second.points:
        return Role.POINTS
    if not _agree(first.conditions, second.conditions):
        return Role.CONDITIONS
    return None if _agree(first.elements, second.elements) else Role.ELEMENTS
