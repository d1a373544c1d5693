"""A test being graded: questions, answers, marks, undo and the saved file."""

from marutsuke.exam.exam import Exam, load
from marutsuke.exam.question import Question
from marutsuke.exam.values import AnswerGroup, Mark, Result, Tally

__all__ = ["AnswerGroup", "Exam", "Mark", "Question", "Result", "Tally", "load"]
