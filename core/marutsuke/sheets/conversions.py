"""Answers that Excel turned into dates or errors. In a CSV file only their text shows it."""

import re

from marutsuke.language import tr
from marutsuke.sheets.records import NOTICE_DATE, NOTICE_ERROR, AnswerRecord, QuestionRecord

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
# What Excel makes of 1/2, 3-4 or 13/50, as it writes them to a CSV file.
_EXCEL_DATE = re.compile(
    rf"\d\d?月\d\d?日|\d\d?-{_MONTH}|{_MONTH}-\d\d|(?:19|20)\d\d[/-]\d\d?[/-]\d\d?(?: 0?0:00(?::00)?)?"
)
_EXCEL_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|DIV/0!|NUM!|ERROR!)")
_BECOMES_DATE = re.compile(r"\d\d?[/-]\d\d?")


def flag_conversions(
    answers: list[AnswerRecord], questions: dict[str, QuestionRecord], notes: list[str]
) -> None:
    """Flag what Excel changed, unless a date is what the question asks for."""
    dated = {question.id for question in questions.values() if _EXCEL_DATE.fullmatch(question.key)}
    numeric = {
        question.id for question in questions.values() if not re.search(r"\d[年月]", question.key)
    } - dated
    doubtful = set()
    for answer in answers:
        text = answer.answer
        if answer.notice == NOTICE_DATE and text == questions[answer.question].key:
            answer.notice = ""
        elif answer.question in dated and _BECOMES_DATE.fullmatch(text):
            answer.notice = NOTICE_DATE  # it is the key that became a date
            doubtful.add(answer.question)
        elif answer.question in numeric and _EXCEL_DATE.fullmatch(text):
            answer.notice = NOTICE_DATE
        elif _EXCEL_ERROR.fullmatch(text) and text != questions[answer.question].key:
            answer.notice = NOTICE_ERROR
    notes += [
        tr(
            'The model answer of "{question}" reads {key}. If Excel made that date out of a '
            "fraction, correct it.",
            question=name,
            key=questions[name].key,
        )
        for name in sorted(doubtful)
    ]
