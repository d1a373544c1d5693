import numpy as np
import openpyxl
import pytest

from marutsuke.exam import Exam
from marutsuke.exam.report import Report, averages
from tests.exam.classes import two_classes
from tests.exam.fakes import FakeScorer, reading_of


@pytest.fixture
def report():
    return Report.of(two_classes())


def test_papers_are_in_class_and_number_order(report):
    assert [(paper.class_name, paper.student, paper.total) for paper in report.papers] == [
        ("2組", "1", 9),
        ("2組", "2", 5),
        ("2組", "10", 2),
        ("10組", "1", 0),
        ("10組", "2", 6),
        ("10組", "3", 0),
    ]
    assert report.viewpoints == ["知識", "思考"]
    assert report.papers[1].subtotals == {"知識": 5, "思考": 0}


def test_an_absent_student_is_in_no_average(report):
    means = averages(report.classes["10組"])
    assert (means.students, means.total, means.subtotals) == (2, 3, {"知識": 1, "思考": 2})
    assert means.questions == {"問1": 2, "問2": 1, "問3": 0}


def test_item_analysis(report):
    _, second, third = report.items(report.papers)
    assert (second.answers, second.rate("correct"), second.mean_points) == (5, 0.8, 1.6)
    assert second.discrimination == pytest.approx(np.corrcoef([2, 2, 2, 0, 2], [7, 3, 0, 0, 4])[0, 1])
    assert (third.wrong_answers, third.rate("blank")) == ([("ア", 2)], 0.2)
    assert report.items(report.classes["2組"])[2].discrimination is None


def test_only_the_submission_that_counts_is_added_up():
    reading = reading_of("模範解答|ア", "1|ア", "1|イ", header="番号|問1")
    (paper,) = Report.of(Exam.from_reading(reading, FakeScorer())).papers
    assert (paper.total, paper.full_marks, paper.unconfirmed) == (0, 1, 1)


def test_a_missing_row_does_not_lower_the_full_marks():
    reading = reading_of("1|a|ア|ア", "1|b|イ|イ", "2|a|ア|ア", "2|b|イ|イ", "3|a|ア|ア")
    assert [paper.full_marks for paper in Report.of(Exam.from_reading(reading, FakeScorer())).papers] == [
        2
    ] * 3


def test_the_workbooks_sheets(tmp_path):
    two_classes().export(tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    totals, grid, items = (list(book[name].values) for name in ("Totals", "Score grid", "Item analysis"))
    assert totals[0][3:] == ("Total", "Full marks", "知識", "思考", "Unconfirmed", "Needs review")
    assert totals[2][:8] == ("2組", "2", "生徒B", 5, 9, 5, 0, 1)
    assert [row[2:4] for row in totals[7:10]] == [
        ("生徒F", "absent"),
        ("Class average", 3),
        ("Overall average", 4.4),
    ]
    assert grid[2][3:] == (0, 2, 3, 5)
    assert ["?" in cell.number_format for cell in book["Score grid"][3][3:]] == [True, False, False, True]
    assert [mark.id for mark in book["Score grid"].row_breaks.brk] == [5]
    assert items[3][:5] + items[3][10:12] == ("問3", "ウ", 3, 5, 0.4, "ア", 2)


def test_no_grid_where_each_student_has_a_question_of_their_own(tmp_path):
    reading = reading_of(*(f"{number}|{number}" for number in range(400)), header="模範解答|解答")
    Exam.from_reading(reading, FakeScorer()).export(tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx", read_only=True).sheetnames[1:] == [
        "Totals",
        "Item analysis",
    ]
