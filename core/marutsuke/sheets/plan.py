"""Which sheets hold answers, which hold the key, and which columns are questions. The preview shows this."""

import re
from dataclasses import dataclass, field, replace

from marutsuke.language import tr
from marutsuke.sheets import entries
from marutsuke.sheets.columns import Role, role_of
from marutsuke.sheets.headers import asks_something, is_numbered, question_number
from marutsuke.sheets.layouts import outline_of
from marutsuke.sheets.mapping import Mapping
from marutsuke.sheets.outline import Layout, Outline
from marutsuke.sheets.questions import Key, Questions, complete
from marutsuke.sheets.records import QuestionRecord
from marutsuke.sheets.sources import Sources

_NOT_ANSWERS = re.compile(
    r"得点|点数|集計|成績|名簿|分析|説明|記入例|使い方|score|summary|roster|total|instruction", re.I
)
_ASKS_OPINION = re.compile(r"感想|意見|振り返り|ふり返り|難易度|質問があ|comments?\b|feedback", re.I)


@dataclass
class Plan:
    outlines: list[Outline]  # one for each of Sources.grids
    key_outlines: list[Outline]  # and for each of Sources.key_grids
    given_key: Key  # from the key file: it overrules the answer sheets
    own_keys: dict[str, Key]  # by file, from its key sheets and key rows
    paired: dict[str, QuestionRecord] = field(default_factory=dict)  # column titles matched by order alone
    notes: list[str] = field(default_factory=list)

    def answer_sheets(self) -> list[Outline]:
        return [outline for outline in self.outlines if outline.used]

    def entry(self, outline: Outline, title: str, text: str = "") -> QuestionRecord | None:
        keys = [self.given_key, self.own_keys[outline.grid.path], *self.own_keys.values()]
        return next(filter(None, (key.find(title, text) for key in keys)), self.paired.get(title))

    def keyed(self, outline: Outline, draft: QuestionRecord) -> QuestionRecord:
        """The question with all that the keys say of it."""
        entry = self.entry(outline, draft.id, draft.text)
        if entry is None:
            return draft
        overrules = entry is self.given_key.find(draft.id, draft.text) or entry is self.paired.get(draft.id)
        question = replace(entry if overrules else draft, id=draft.id)
        complete(question, draft if overrules else entry)
        # A form's column is titled with the whole question, where the key has a short name for it.
        if outline.layout is Layout.WIDE and (question_number(draft.id) or ("", draft.id))[1]:
            question.id, question.text = entry.id, question.text or (draft.id if draft.id != entry.id else "")
        return question


def make_plan(sources: Sources, mapping: Mapping) -> Plan:
    plain = Mapping(known=mapping.known)
    outlines = [outline_of(grid, plain) for grid in sources.grids]
    key_outlines = [outline_of(grid, plain, is_key=True) for grid in sources.key_grids]
    if not key_outlines and any(_names_students(own) and not _may_be_key(own) for own in outlines):
        outlines = [
            outline_of(outline.grid, plain, is_key=True) if _may_be_key(outline) else outline
            for outline in outlines
        ]
    if mapping.columns or mapping.header_row is not None:
        # "Column C holds the answers" is not said of the key sheet beside them.
        keys = [_is_key_sheet(outline) and outline.grid.sheet not in mapping.sheets for outline in outlines]
        outlines = [
            outline if is_key and not all(keys) else outline_of(outline.grid, mapping)
            for outline, is_key in zip(outlines, keys, strict=True)
        ]
    files: dict[str, list[Outline]] = {}
    for outline in outlines:
        files.setdefault(outline.grid.path, []).append(outline)
    own_keys = {path: _key_in(sheets, given=False) for path, sheets in files.items()}
    plan = Plan(outlines, key_outlines, _key_in(key_outlines, given=True), own_keys)
    for sheets in files.values():
        _choose_sheets(plan, sheets, mapping)
    for outline in plan.answer_sheets():
        if outline.layout is Layout.WIDE:
            _choose_questions(plan, outline)
    return plan


def _names_students(outline: Outline) -> bool:
    return bool({Role.STUDENT, Role.NAME, Role.EMAIL} & {*outline.roles} and outline.answer_columns())


def _may_be_key(outline: Outline) -> bool:
    """解答 is also what answer books call the key: here it is given once a question, and by nobody."""
    titles = outline.columns(Role.QUESTION) or outline.columns(Role.TEXT)
    if outline.layout is not Layout.LONG or Role.KEY in outline.roles or outline.people() or not titles:
        return False
    names = [tuple(row[index] for index in titles) for _, row in outline.body()]
    # Beside 問題ID, a column 番号 may be that of the one student who has answered.
    numbers = [[*outline.cells(index)] for index in outline.columns(Role.STUDENT)]
    return len(set(names)) == len(names) and all(len(set(cells)) == len(cells) for cells in numbers)


def _key_in(outlines: list[Outline], given: bool) -> Key:
    questions = Questions()
    # An export's answer sheet or a key sheet says it all; the other sheets could only confuse.
    graded, keys = ([own for own in outlines if own.layout is kind] for kind in (Layout.GRADED, Layout.KEY))
    for outline in graded or keys or outlines:
        where = outline.grid.where
        if outline.layout is Layout.WIDE:
            for question in entries.wide_questions(outline, given or _is_key_sheet(outline)).values():
                if question.key:
                    questions.add(question, id(outline), where())
        elif outline.layout is Layout.KEY or (given and Role.KEY in outline.roles):
            last = None
            for number, _, described in entries.long_rows(outline, questions):
                if described and described is not last:
                    questions.add(described, id(outline), where(number))
                    last = described
    return Key(questions.by_id.values())


def _is_key_sheet(outline: Outline) -> bool:
    if outline.layout is not Layout.WIDE:
        return outline.layout is Layout.KEY
    labels = entries.label_columns(outline)
    if role_of(outline.grid.sheet) is Role.KEY:
        return True
    return outline.body_index < len(outline.grid.rows) and all(
        entries.row_label(row, labels) for _, row in outline.body()
    )


def _choose_sheets(plan: Plan, outlines: list[Outline], mapping: Mapping) -> None:
    others = [outline for outline in outlines if not _is_key_sheet(outline)]
    chosen = [outline for outline in others if outline.layout is not Layout.UNKNOWN]
    graded = [outline for outline in chosen if outline.layout is Layout.GRADED]
    if mapping.sheets and outlines[0].grid.sheet:
        chosen = [outline for outline in others if outline.grid.sheet in mapping.sheets]
    elif graded:
        chosen = graded
    else:
        for is_likelier in (
            lambda outline: outline.answer_columns() and outline.body_index < len(outline.grid.rows),
            lambda outline: not outline.grid.hidden,
            lambda outline: not _NOT_ANSWERS.search(outline.grid.sheet),
            lambda outline: (
                outline.layout is Layout.LONG
                or any(_is_question(plan, outline, index) for index in outline.answer_columns())
            ),
        ):
            chosen = list(filter(is_likelier, chosen)) or chosen
        # A file with nothing recognisable is kept, to be refused by name or mapped by hand.
        chosen = chosen or (others[:1] if len(others) == len(outlines) else [])
        plan.notes += [
            tr("{where}: not read, as it does not look like a sheet of answers.", where=outline.grid.where())
            for outline in others
            if not any(outline is kept for kept in chosen)
        ]
    for outline in outlines:
        outline.used = any(outline is kept for kept in chosen)


def _is_question(plan: Plan, outline: Outline, index: int) -> bool:
    title = outline.owners[index]
    if index in outline.chosen or is_numbered(title) or plan.entry(outline, title):
        return True
    return (asks_something(title) or title.endswith("。")) and not _ASKS_OPINION.search(title)


def _choose_questions(plan: Plan, outline: Outline) -> None:
    """With a key at hand, a column that it does not know and that asks nothing is no question."""
    for index, cell in enumerate(outline.header):
        is_spare = (
            outline.roles[index] is Role.OTHER and not outline.owners[index] and index not in outline.chosen
        )
        if is_spare and cell.strip() and plan.entry(outline, cell):
            outline.roles[index], outline.owners[index] = Role.ANSWER, cell.strip()
    key = next((key for key in (plan.given_key, *plan.own_keys.values()) if key.questions), None)
    columns = outline.answer_columns()
    if key is None and Role.KEY not in outline.roles:
        # With no key, only what stands before 問1 is known to be something else.
        first = next((index for index in columns if is_numbered(outline.owners[index])), 0)
        columns = [index for index in columns if index < first]
    unknown = [
        index
        for index in columns
        if not plan.entry(outline, outline.owners[index])
        and not outline.columns(Role.KEY, outline.owners[index])
    ]
    if key:
        unknown = _pair_by_order(plan, outline, key, unknown)
    for index in unknown:
        is_unused = not any(outline.cells(index))
        if index not in outline.chosen and (is_unused or not _is_question(plan, outline, index)):
            plan.notes.append(
                tr(
                    "{where}: column {column} has no model answer, so it is kept but not graded.",
                    where=outline.grid.where(),
                    column=outline.describe_column(index),
                )
            )
            title = outline.owners[index]
            for part in [at for at, owner in enumerate(outline.owners) if owner == title]:
                outline.roles[part], outline.owners[part] = Role.OTHER, ""
    # Two columns with one entry in the key would pass for two submissions.
    claimed: dict[int, int] = {}
    for index in outline.answer_columns():
        entry = plan.entry(outline, outline.owners[index])
        if entry and claimed.setdefault(id(entry), index) != index:
            outline.rivals = [claimed[id(entry)], index]


def _pair_by_order(plan: Plan, outline: Outline, key: Key, unknown: list[int]) -> list[int]:
    """Match a form's questions to a key that only numbers them. Gives the columns still without an entry."""
    columns = outline.answer_columns()
    if len(columns) != len(key.questions):
        columns = [index for index in columns if _is_question(plan, outline, index)]
    if not unknown or len(columns) != len(key.questions):
        return unknown
    pairs = {index: entry for index, entry in zip(columns, key.questions, strict=True) if index in unknown}
    for index, entry in zip(columns, key.questions, strict=True):
        title = outline.owners[index]
        if index in pairs and not _may_be(title, entry):
            return unknown
        if index not in pairs and plan.entry(outline, title) is not entry:
            return unknown
    plan.paired |= {outline.owners[index]: entry for index, entry in pairs.items()}
    if pairs:
        plan.notes.append(
            tr(
                "{where}: these columns were matched to the key by their order, so check them: {pairs}",
                where=outline.grid.where(),
                pairs=", ".join(
                    f"{outline.owners[index][:15]} → {entry.id}" for index, entry in pairs.items()
                ),
            )
        )
    return [index for index in unknown if index not in pairs]


def _may_be(title: str, entry: QuestionRecord) -> bool:
    """Whether nothing speaks against a column's being this question: another number, or other wording."""
    from rapidfuzz.fuzz import partial_ratio

    if is_numbered(title):
        return not is_numbered(entry.id)
    return not entry.text or partial_ratio(title, entry.text) >= 70
