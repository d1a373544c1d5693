"""Working out a sheet's layout: where its header is, and what each column holds."""

import re
from dataclasses import replace

from marutsuke.sheets import headers, limits
from marutsuke.sheets.claims import guess_identity, keep_best_claims, rank, reassign
from marutsuke.sheets.columns import (
    IDENTITY_ROLES,
    KEY_ROLES,
    REPEATABLE_ROLES,
    Role,
    fold,
    role_of,
)
from marutsuke.sheets.grid import Grid, column_letter
from marutsuke.sheets.mapping import NO_HEADER, Mapping
from marutsuke.sheets.outline import Layout, Outline


def outline_of(grid: Grid, mapping: Mapping, is_key: bool = False) -> Outline:
    """The best reading of a sheet. It accepts any layout, so that the teacher can see and correct it."""
    outline = _find_header(grid, mapping)
    chosen = _chosen_roles(outline, mapping)
    outline.chosen = set(chosen)
    outline.owners = [""] * len(outline.header)
    outline.roles = [
        chosen.get(index) or role_of(cell) or Role.OTHER for index, cell in enumerate(outline.header)
    ]
    _number_the_keys(outline)
    _tell_key_from_answer(outline)
    roles = set(outline.roles)
    is_key = is_key or role_of(grid.sheet) is Role.KEY
    if is_key and not chosen and mapping.header_row is None and _is_bare_key(grid):
        bare = dict(enumerate((Role.QUESTION, Role.KEY, Role.POINTS)))
        return outline_of(grid, Mapping(header_row=NO_HEADER, known={"": bare}), is_key)
    if {Role.VERDICT, Role.DECIDED_BY, Role.ANSWER} <= roles:
        outline.layout = Layout.GRADED
    elif _is_key_table(outline, is_key):
        outline.layout = Layout.KEY
        _read_as_key(outline)
    elif _is_long(outline):
        outline.layout = Layout.LONG
        guess_identity(outline)
        _read_as_long(outline)
    elif chosen or headers.header_score(outline.header):
        guess_identity(outline)
        _read_as_wide(outline)
        outline.layout = Layout.WIDE if outline.answer_columns() else Layout.UNKNOWN
    keep_best_claims(outline)
    return outline


def _find_header(grid: Grid, mapping: Mapping) -> Outline:
    width = max(map(len, grid.rows))
    limits.check_extent(grid.where(), width * len(grid.rows))
    if mapping.header_row == NO_HEADER:
        grid = replace(grid, rows=[[""] * width, *grid.rows], numbers=[NO_HEADER, *grid.numbers])
        return Outline(grid, grid.rows[0], 0, 1, "")
    top = grid.rows[: headers.HEADER_SEARCH_ROWS]
    if mapping.header_row in grid.numbers:
        index = grid.numbers.index(mapping.header_row)
    else:
        named = {fold(name) for name in mapping.columns}
        index = max(
            range(len(top)),
            key=lambda at: (
                headers.signature(top[at]) in mapping.known,
                headers.header_score(top[at])
                + 3 * len(named & {fold(cell) for cell in top[at] if len(cell) > 1}),
                len({*top[at], ""}) > 2,  # a title fills one cell
            ),
        )
    above, header, below = (
        (grid.rows[at] if 0 <= at < len(grid.rows) else []) + [""] * width
        for at in range(index - 1, index + 2)
    )
    header, has_second_row = headers.join_levels(above[:width], header[:width], below[:width])
    return Outline(grid, header, index, index + 1 + has_second_row, headers.signature(grid.rows[index]))


def _chosen_roles(outline: Outline, mapping: Mapping) -> dict[int, Role]:
    chosen = {
        index: role
        for index, role in mapping.known.get(outline.signature, {}).items()
        if index < len(outline.header)
    }
    for name, role in mapping.columns.items():
        chosen |= dict.fromkeys(outline.named_columns(name), role)
    return chosen


def _number_the_keys(outline: Outline) -> None:
    """With a row a question, 正答1, 正答2 and 別解① are all right answers to it."""
    is_by_row = {Role.QUESTION, Role.TEXT, Role.KEY, Role.ANSWER} & {*outline.roles}
    if not is_by_row or _question_titles(outline):
        return
    for index, cell in enumerate(outline.header):
        part = None if index in outline.chosen or role_of(cell) else headers.question_part(fold(cell))
        if part and part[1] is Role.KEY:
            outline.roles[index] = Role.ALTERNATIVES if Role.KEY in outline.roles else Role.KEY
        elif part and part[1] in REPEATABLE_ROLES:
            outline.roles[index] = part[1]


def _tell_key_from_answer(outline: Outline) -> None:
    """Beside 生徒の解答, a plain 解答 is the key, as in answer books."""
    answers = outline.answer_columns()
    plain = [at for at in answers if fold(outline.header[at]) in ("解答", "答え", "答", "answer")]
    theirs = [at for at in answers if re.match("生徒|児童|学生|student", fold(outline.header[at]))]
    if len(plain) == len(theirs) == 1 and Role.KEY not in outline.roles and not {*plain} & outline.chosen:
        outline.roles[plain[0]] = Role.KEY


def _is_bare_key(grid: Grid) -> bool:
    """問1 and its answer, 問2 and its answer, with no header."""
    titles = [row[0] for row in grid.rows]
    named = [cell for cell in grid.rows[0][1:] if headers.is_numbered(cell) and not cell.strip().isdigit()]
    is_narrow = 2 <= max(map(len, grid.rows)) <= 3
    return is_narrow and all(map(headers.is_numbered, titles)) and not named and role_of(titles[0]) is None


def _is_key_table(outline: Outline, is_key: bool) -> bool:
    roles = set(outline.roles)
    if _question_titles(outline):
        return False
    if is_key and Role.ANSWER in roles and Role.KEY not in roles:
        return True
    return Role.KEY in roles and Role.ANSWER not in roles and not outline.people()


def _question_titles(outline: Outline) -> list[str]:
    """The headers that name a question by its number. 別解1 and 別解2 do not."""
    return [
        cell
        for index, cell in enumerate(outline.header)
        if index not in outline.chosen
        and role_of(cell) is None
        and (
            part[1] in (Role.ANSWER, Role.TEXT)
            if (part := headers.question_part(cell))
            else headers.is_numbered(cell)
        )
    ]


def _is_long(outline: Outline) -> bool:
    answers = outline.answer_columns()
    if {Role.QUESTION, Role.KEY} & set(outline.roles):
        return bool(answers) or not _question_titles(outline)
    return (
        len(answers) == 1
        and not _question_titles(outline)
        and role_of(outline.header[answers[0]]) is Role.ANSWER
        and not _has_key_for_others(outline)
    )


def _has_key_for_others(outline: Outline) -> bool:
    """In 番号, 記号, 記述 a 模範解答 row shows that 記号 is a question too."""
    rows = outline.grid.rows[outline.body_index :][: headers.HEADER_SEARCH_ROWS]
    return any(
        cell.strip() and role_of(title) is None and role_of(cell) is not Role.KEY
        for row in rows
        if Role.KEY in map(role_of, row)
        for title, cell in zip(outline.header, row, strict=False)
    )


def _read_as_key(outline: Outline) -> None:
    if Role.KEY not in outline.roles:
        reassign(outline, Role.ANSWER, Role.KEY)
    if Role.POINTS not in outline.roles:
        reassign(outline, Role.SCORE, Role.POINTS)  # nobody has scored anything in a key
    if Role.QUESTION not in outline.roles:
        reassign(outline, Role.STUDENT, Role.QUESTION)
    _read_as_long(outline)
    is_free = outline.roles[0] is Role.OTHER and 0 not in outline.chosen
    if Role.QUESTION not in outline.roles and is_free and all(map(headers.is_numbered, outline.cells(0))):
        outline.roles[0] = Role.QUESTION


def _read_as_long(outline: Outline) -> None:
    for index, cell in enumerate(outline.header):
        if fold(cell) in ("大問", "大問番号") and index not in outline.chosen:
            outline.roles[index] = Role.QUESTION
    # 問題 and 設問 head a column of numbers as often as a column of sentences.
    vague = [
        index
        for index in outline.columns(Role.TEXT)
        if index not in outline.chosen and rank(outline, index) > 1
    ]
    if vague and Role.QUESTION not in outline.roles:
        sample = outline.grid.rows[outline.body_index :][:200]
        if all(len(row[vague[0]]) <= 8 for row in sample if vague[0] < len(row)):
            outline.roles[vague[0]] = Role.QUESTION
    if len(outline.columns(Role.QUESTION)) > 1 and any(
        fold(cell).startswith("大問") for cell in outline.header
    ):
        outline.chosen.update(outline.columns(Role.QUESTION))  # 大問 and 小問 name the question together


def _read_as_wide(outline: Outline) -> None:
    parts = {
        index: part for index, cell in enumerate(outline.header) if (part := headers.question_part(cell))
    }
    has_answers = any(role is Role.ANSWER for _, role, _ in parts.values())
    titles: list[str] = []
    for index, cell in enumerate(outline.header):
        role, owner = outline.roles[index], ""
        free = index not in outline.chosen
        if free and titles and _only_sounds_personal(outline, index):
            role = Role.ANSWER
        if index in parts:
            owner, part_role, _ = parts[index]
            if part_role is Role.TEXT and not has_answers:
                owner, part_role = cell.strip(), Role.ANSWER  # "問題1" with no "解答1" beside it
            role = part_role if free else role
        elif role is Role.ANSWER or (
            free
            and role_of(cell) in (None, Role.REASON)
            and role not in IDENTITY_ROLES
            and (cell.strip() or any(outline.cells(index)))
        ):
            is_label = free and not titles and _heads_the_rows(outline, index)
            role, owner = (
                (Role.STUDENT, "") if is_label else (Role.ANSWER, cell.strip() or column_letter(index))
            )
        elif titles and (role is Role.MARK or role in KEY_ROLES):
            owner = titles[-1]
        if role is Role.ANSWER:
            owner = f"{owner} ({column_letter(index)})" if owner in titles else owner
            titles.append(owner)
        outline.roles[index], outline.owners[index] = role, "" if role in IDENTITY_ROLES else owner
    _attach_parts(outline, titles)
    # Microsoft Forms' ID counts responses.
    is_form = outline.roles[1:3] in ([Role.TIME, Role.TIME], [Role.TIME, Role.EMAIL])
    if is_form and fold(outline.header[0]) == "id" and 0 not in outline.chosen:
        outline.roles[0] = Role.OTHER


def _only_sounds_personal(outline: Outline, index: int) -> bool:
    """Among the questions, 年 asks for a year, and "4. 名前" for some name other than the student's."""
    cell, role = outline.header[index], outline.roles[index]
    if headers.is_numbered(cell) and role in IDENTITY_ROLES:
        return role in (Role.YEAR, Role.TIME, *outline.roles[:index])
    return fold(cell) in ("年", "日付", "時刻")


def _attach_parts(outline: Outline, titles: list[str]) -> None:
    """Give 正誤1 to the question that is titled Q1, and free the parts of what is no question."""
    by_number = {headers.question_number(title): title for title in titles if headers.is_numbered(title)}
    known = set(titles)
    for index, owner in enumerate(outline.owners):
        if owner and owner not in known:
            outline.owners[index] = by_number.get(headers.question_number(owner), "")
            if not outline.owners[index]:
                outline.roles[index] = Role.OTHER


def _heads_the_rows(outline: Outline, index: int) -> bool:
    """Whether a first column with a blank or unknown header says whose each row is."""
    if {Role.STUDENT, Role.NAME} & {*outline.roles} or headers.is_numbered(outline.header[index]):
        return False
    cells = (row[index] for row in outline.grid.rows[: headers.HEADER_SEARCH_ROWS] if index < len(row))
    return not outline.header[index].strip() or any(role_of(cell) is Role.KEY for cell in cells)
