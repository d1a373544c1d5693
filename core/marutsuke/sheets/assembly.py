"""From a plan to a Reading: every answer, with its student, its question and the teacher's mark."""

from collections.abc import Iterator

from marutsuke.bulk import collector_paused
from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke.sheets import entries, limits, students, values
from marutsuke.sheets.checks import check_plan, check_sheet
from marutsuke.sheets.classes import classes_from_names
from marutsuke.sheets.columns import KEY_ROLES, Role, fold
from marutsuke.sheets.conversions import flag_conversions
from marutsuke.sheets.mapping import Mapping
from marutsuke.sheets.outline import Layout, Outline
from marutsuke.sheets.plan import Plan, make_plan
from marutsuke.sheets.questions import Questions, complete, question_from
from marutsuke.sheets.records import AnswerRecord, QuestionRecord, Reading, Table
from marutsuke.sheets.sittings import first_few, number_submissions, settle_absences
from marutsuke.sheets.sources import Sources
from marutsuke.sheets.students import Sitting

_MAX_NOTES = 30
# What an export notes beside each answer.
_NOTED = (
    Role.VERDICT,
    Role.SUGGESTION,
    Role.DECIDED_BY,
    Role.COMMENT,
    Role.NOTICE,
    Role.SUBMISSION,
    Role.COUNTED,
)


@collector_paused()
def assemble(sources: Sources, mapping: Mapping, plan: Plan | None = None) -> Reading:
    plan = plan or make_plan(sources, mapping)
    check_plan(sources, mapping, plan)
    outlines = plan.answer_sheets()
    questions = Questions()
    sheets: list[_Sheet] = []
    for outline in outlines:
        check_sheet(outline)
        sheets.append(_Sheet(outline, len(sheets), plan, questions, sum(sheet.count for sheet in sheets)))
    sittings = [sitting for sheet in sheets for sitting in sheet.sittings]
    answers = [answer for sitting in sittings for answer in sitting.answers]
    if not answers:
        raise MarutsukeError(
            tr(
                "{where}: there are no answers under the header. Add them, or choose another file.",
                where=outlines[0].grid.where(),
            )
        )
    notes = plan.notes + questions.notes
    asked = [
        {answer.question for sitting in sheet.sittings for answer in sitting.answers} for sheet in sheets
    ]
    classes = classes_from_names([outline.grid for outline in outlines], asked)
    # An export already names every class.
    classes = [
        "" if outline.layout is Layout.GRADED else name
        for outline, name in zip(outlines, classes, strict=True)
    ]
    for index, (outline, sheet) in enumerate(zip(outlines, sheets, strict=True)):
        if classes[index] and students.is_one_paper(outline, sheet.sittings):
            for sitting in sheet.sittings:
                sitting.student = classes[index]
            classes[index] = ""
    students.name_students(sittings, classes, notes)
    wide = [outline.layout is Layout.WIDE for outline in outlines]
    settle_absences(sittings, questions.by_id, wide, notes)
    number_submissions(sittings, notes)
    flag_conversions(answers, questions.by_id, notes)
    notes += _unused_key_note(plan, questions) + _missing_points_note(questions)
    paths = dict.fromkeys(grid.path for grid in sources.grids + sources.key_grids if grid.path)
    notes = list(dict.fromkeys(notes))
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [tr("…and {count} more notes like these.", count=len(notes) - _MAX_NOTES)]
    return Reading(
        list(questions.by_id.values()), answers, [sheet.table for sheet in sheets], list(paths), notes
    )


class _Sheet:
    """The answers of one sheet."""

    def __init__(self, outline: Outline, index: int, plan: Plan, questions: Questions, earlier: int) -> None:
        self._outline, self._index, self._plan, self._questions = outline, index, plan, questions
        self._room = limits.MAX_ANSWERS - earlier
        self._owners = students.RowOwners(outline, index)
        self._parts: dict[str, dict[Role, int]] = {"": {}}
        for column, (owner, role) in enumerate(zip(outline.owners, outline.roles, strict=True)):
            self._parts.setdefault(owner, {})[role] = column
        grid = outline.grid
        self.table = Table(grid.path, grid.sheet, outline.header, [], outline.layout.value)
        self.table.roles, self.table.owners = [role.value for role in outline.roles], list(outline.owners)
        self._noted = [outline.column(role) for role in _NOTED] if outline.layout is Layout.GRADED else []
        self.count = 0
        self.sittings = list(self._wide_rows() if outline.layout is Layout.WIDE else self._long_rows())

    def _long_rows(self) -> Iterator[Sitting]:
        outline, parts = self._outline, self._parts[""]
        known: dict[int, tuple[QuestionRecord, str]] = {}  # holds each draft, so that its id() stays its own
        for number, row, draft in entries.long_rows(outline, self._questions):
            self.table.rows.append(row)
            if self._owners.is_heading(number) or draft is None:
                continue
            sitting = self._owners.read(row, draft.id)
            if id(draft) not in known or not draft.key:
                known[id(draft)] = draft, self._register(draft, sitting, number)
            sitting.answers.append(self._answer(known[id(draft)][1], number, row, parts))
            yield sitting

    def _wide_rows(self) -> Iterator[Sitting]:
        outline = self._outline
        drafts, labels = entries.wide_questions(outline), entries.label_columns(outline)
        if len(drafts) * (len(outline.grid.rows) - 20) > self._room:
            raise limits.too_many_answers(outline.grid.where())
        is_moodle = any(
            fold(cell) in ("継続時間", "所要時間", "duration", "timetaken") for cell in outline.header
        )
        described = {
            column: [at for role in KEY_ROLES for at in outline.columns(role, outline.owners[column])]
            for column in drafts
        }
        points = {column: entries.shown_points(outline, column) for column in drafts}
        known: dict[tuple[object, ...], str] = {}
        for number, row in outline.body():
            self.table.rows.append(row)
            if (
                self._owners.is_heading(number)
                or entries.row_label(row, labels)
                or entries.is_remark(outline, row, labels)
            ):
                continue
            sitting = self._owners.read(row)
            for column, draft in drafts.items():
                cells = ["" if is_moodle and row[at] == "-" else row[at] for at in described[column]]
                if (name := (column, *cells)) not in known:
                    roles = (outline.roles[at] for at in described[column])
                    question = question_from(
                        draft.id, zip(roles, cells, strict=True), outline.grid.where(number)
                    )
                    complete(question, draft)
                    known[name] = self._register(question, sitting, number, points[column])
                answer = self._answer(known[name], number, row, self._parts[outline.owners[column]])
                if is_moodle and answer.answer == "-":
                    answer.answer = ""
                sitting.answers.append(answer)
            yield sitting

    def _register(
        self, draft: QuestionRecord, sitting: Sitting, number: int, points: float | None = None
    ) -> str:
        question = self._plan.keyed(self._outline, draft)
        if question.points is None:
            question.points = points
        return self._questions.add(
            question, (self._index, sitting.class_name), self._outline.grid.where(number)
        ).id

    def _answer(self, question: str, number: int, row: list[str], parts: dict[Role, int]) -> AnswerRecord:
        self.count += 1
        if self.count > self._room:
            raise limits.too_many_answers(self._outline.grid.where())
        column = parts[Role.ANSWER]
        answer = AnswerRecord("", "", "", question, row[column])
        answer.source, answer.column = (self._index, len(self.table.rows) - 1), column
        if altered := self._outline.grid.altered.get((number, column)):
            row[column], answer.answer, answer.notice = altered.typed, altered.typed, altered.notice
        mark_column = parts.get(Role.MARK)
        if self._noted:
            mark_column = self._read_export(answer, row) or mark_column
        if mark_column is not None and row[mark_column]:
            try:
                answer.mark, answer.mark_points = values.parse_mark(row[mark_column])
                if answer.mark == "partial" and answer.mark_points is None and Role.SCORE in parts:
                    mark_column = parts[Role.SCORE]
                    answer.mark_points = self._partial_points(answer, row, parts)
            except ValueError:
                raise MarutsukeError(
                    tr(
                        '{where}: "{value}" in column {column} is not a mark. Use ○, × or △ '
                        "(△2 gives 2 points), "
                        "or leave it blank.",
                        where=self._outline.grid.where(number),
                        value=row[mark_column][:20],
                        column=self._outline.describe_column(mark_column),
                    )
                ) from None
        return answer

    def _partial_points(self, answer: AnswerRecord, row: list[str], parts: dict[Role, int]) -> float | None:
        points = values.parse_points(row[parts[Role.SCORE]])
        # Where a ○ or × was changed to △ in Excel, the old score may still stand beside it.
        was = row[parts[Role.SUGGESTION]].strip() if Role.SUGGESTION in parts else ""
        most = self._questions.by_id[answer.question].points or 1
        return None if was not in ("", "△") and points in (0, most) else points

    def _read_export(self, answer: AnswerRecord, row: list[str]) -> int | None:
        """Take back what an export noted, and give the verdict's column if that verdict is the teacher's."""
        cells = ["" if column is None else row[column].strip() for column in self._noted]
        verdict, suggestion, decider, answer.comment, notice, submission, counted = cells
        if notice:
            answer.notice = answer.notice or values.code_of(notice)
        if submission.isdecimal():
            answer.submission, answer.chosen = int(submission), values.code_of(counted) == "chosen"
        changed_in_excel = suggestion and verdict != suggestion
        is_teachers = changed_in_excel or values.code_of(decider) == "teacher"
        return self._noted[0] if verdict and is_teachers else None


def _missing_points_note(questions: Questions) -> list[str]:
    keyed = [question for question in questions.by_id.values() if question.key]
    missing = [question.id for question in keyed if question.points is None]
    if not 0 < len(missing) < len(keyed):
        return []
    return [tr("No points are given for {questions}, so each is worth 1.", questions=first_few(missing))]


def _unused_key_note(plan: Plan, questions: Questions) -> list[str]:
    keys = [plan.given_key, *plan.own_keys.values()]
    used = {
        id(key.find(question.id, question.text))
        for key in keys
        if key.questions
        for question in questions.by_id.values()
    } | {id(entry) for entry in plan.paired.values()}
    unused = [entry.id for key in keys for entry in key.questions if id(entry) not in used and entry.key]
    if plan.given_key.questions and not any(id(entry) in used for entry in plan.given_key.questions):
        raise MarutsukeError(
            tr(
                "None of the key's questions ({questions}) is in the answers. Give them the "
                "same IDs or wording.",
                questions=", ".join(entry.id for entry in plan.given_key.questions[:3]),
            )
        )
    return (
        [tr("The key has questions with no answers: {questions}.", questions=first_few(unused))]
        if unused
        else []
    )
