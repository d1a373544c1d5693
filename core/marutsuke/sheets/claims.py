"""Settling which column has a role, where several headers claim it or none does."""

import re

from marutsuke.sheets.columns import (
    IDENTITY_ROLES,
    OWN_SUFFIX,
    REPEATABLE_ROLES,
    RESULT_ROLES,
    Role,
    fold,
    meaning,
)
from marutsuke.sheets.headers import is_numbered
from marutsuke.sheets.outline import Layout, Outline
from marutsuke.sheets.values import says_nobody

_FAMILY_NAMES = ("姓", "名字", "苗字", "lastname", "surname", "familyname")
_ENDINGS = {
    Role.STUDENT: re.compile(
        r"[^問]{1,6}(?:番号|コード)|[^問a-z]{1,6}(?:id|no)|(?:learner|user|candidate)(?:id|no|number)"
    ),
    Role.CLASS: re.compile(r".{1,4}(?:クラス|学級)|(?:home|tutor|form)(?:class|group)"),
    Role.NAME: re.compile(r".{1,6}氏名|(?:生徒|児童|学生|.{1,3}者)の?(?:名前|名)"),
}


def guess_identity(outline: Outline) -> None:
    """Lacking a known header, take 整理番号 or 受験者氏名; but not 原子番号 among the questions."""
    for role, ending in _ENDINGS.items():
        for index, cell in enumerate(outline.header):
            if role in outline.roles or is_numbered(cell) or index > 4:
                break
            if index not in outline.chosen and not meaning(cell) and ending.fullmatch(fold(cell)):
                outline.roles[index] = role


def keep_best_claims(outline: Outline) -> None:
    """Leave each role to one column: the teacher's choice, else the plainest header."""
    is_export = outline.layout is Layout.GRADED
    if outline.layout is Layout.LONG:
        _settle_bare_numbers(outline)
    for role in set(outline.roles) - {*((Role.OTHER,) if is_export else REPEATABLE_ROLES)}:
        claims = sorted(outline.columns(role), key=lambda index: _weakness(outline, index))
        if role in RESULT_ROLES and role is not Role.SCORE and not is_export:
            losers = claims
        elif role is Role.QUESTION and claims and rank(outline, claims[0]) < 0:
            losers = [index for index in claims if index not in outline.chosen]
        else:
            losers = claims[1:]
        if losers and role in (Role.ANSWER, Role.KEY) and not is_export:
            first, second = (rank(outline, index) for index in claims[:2])
            if first == second or (role is Role.ANSWER and first >= 0 and second < 100):
                outline.rivals = claims[:2]
        for index in losers:
            outline.roles[index] = Role.OTHER
    name = outline.column(Role.NAME)
    if name is not None and fold(outline.header[name]) not in _FAMILY_NAMES:
        reassign(outline, Role.GIVEN_NAME, Role.OTHER)


def _weakness(outline: Outline, index: int) -> tuple[bool, int]:
    if outline.layout is Layout.GRADED:
        return not outline.header[index].endswith(OWN_SUFFIX), rank(outline, index)
    # A form's own Name column is empty where nobody signed in, and the question that asks for it is not.
    may_yield = outline.roles[index] in IDENTITY_ROLES and index not in outline.chosen
    return may_yield and all(map(says_nobody, outline.cells(index))), rank(outline, index)


def _settle_bare_numbers(outline: Outline) -> None:
    """A column 番号 that changes within one student's rows numbers the rows or the questions instead."""
    people = outline.people()
    for index in set(outline.columns(Role.STUDENT)) - outline.chosen - {*people} if people else ():
        pairs = [(row[index], row[people[0]]) for _, row in outline.body() if row[index] and row[people[0]]]
        numbers, students = {number for number, _ in pairs}, {student for _, student in pairs}
        if not len(set(pairs)) >= 2 * len(students) > 0:
            continue
        if len(numbers) == len(pairs) and Role.QUESTION in outline.roles:
            outline.roles[index] = Role.OTHER
        elif len(numbers) < len(set(pairs)) and Role.QUESTION not in outline.roles:
            outline.roles[index] = Role.QUESTION


def rank(outline: Outline, index: int) -> int:
    found = meaning(outline.header[index])
    return -1 if index in outline.chosen else found[1] if found else 1000


def reassign(outline: Outline, old: Role, new: Role) -> None:
    for index in set(outline.columns(old)) - outline.chosen:
        outline.roles[index] = new
