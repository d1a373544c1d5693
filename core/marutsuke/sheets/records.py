"""What reading a test gives. Every field is plain JSON, so that a saved grading can hold it."""

from dataclasses import dataclass, field

# AnswerRecord.notice: why the teacher must look at an answer, whatever a rule or the model says.
NOTICE_DATE = "date"  # the spreadsheet turned what was typed (1/2, 3-4, 2:3) into a date or a time
NOTICE_ERROR = "error"  # the cell holds a spreadsheet error such as #NAME?, so what was typed is lost
NOTICE_RESUBMITTED = "resubmitted"  # this student's submissions give different answers to this question


@dataclass(slots=True)
class QuestionRecord:
    id: str
    text: str = ""
    key: str = ""  # empty where the files hold none
    alternatives: tuple[str, ...] = ()
    points: float | None = None
    viewpoint: str = ""
    conditions: str = ""
    elements: str = ""
    kind: str = ""  # the teacher's own choice; empty leaves it to be inferred


@dataclass(slots=True)
class AnswerRecord:
    """One student's answer. (class_name, student, question, submission) is unique in a Reading."""

    class_name: str
    student: str
    name: str
    question: str
    answer: str
    mark: str | None = None  # the teacher's: "correct", "incorrect", "partial" or "held"
    mark_points: float | None = None
    absent: bool = False
    submission: int = 1  # counts from 1 in time order, so the highest is the latest
    notice: str = ""
    source: tuple[int, int] = (0, 0)  # indexes into Reading.tables and that table's rows
    column: int = 0  # where in that row the answer is
    comment: str = ""  # the teacher's, from an earlier export
    chosen: bool = False  # an earlier export says that the teacher chose this submission


@dataclass(slots=True)
class Table:
    """The answer rows of one sheet with all their columns, as text."""

    path: str
    sheet: str
    header: list[str]
    rows: list[list[str]]  # each as long as the header
    layout: str = "long"  # "long": a row an answer; "wide": a row a student; "graded": our own export
    roles: list[str] = field(default_factory=list)  # how each column was read: see columns.Role
    owners: list[str] = field(default_factory=list)  # in a wide table, the question that a column is about


@dataclass(slots=True)
class Reading:
    questions: list[QuestionRecord]
    answers: list[AnswerRecord]
    tables: list[Table]
    paths: list[str]  # every file read, the key included: an export must not replace one
    notes: list[str] = field(default_factory=list)  # sentences to show the teacher after loading
