import pytest

from marutsuke.exam.report import Report
from marutsuke_app.window.results import ResultsPage
from marutsuke_app.window.results.charts import histogram
from tests.exam.classes import two_classes
from tests.exam.fakes import exam_of


@pytest.fixture
def page(qtbot):
    page = ResultsPage()
    qtbot.addWidget(page)
    page.show()
    return page


def shown(table, row):
    model = table.model()
    return [model.index(row, column).data().strip() for column in range(model.columnCount())]


def test_the_page_follows_the_marks_and_the_class(page, qtbot):
    exam = two_classes()
    page.show_report(Report.of(exam))
    qtbot.waitUntil(lambda: "Average: 4.4 / 9" in page.summary.text())
    assert page.classes_chart.accessibleDescription() == "2組: 5.3, 10組: 3.0"
    assert page.viewpoints_chart.accessibleDescription() == "知識: 56%, 思考: 40%"
    assert shown(page.grid, 1) == ["2組", "2", "生徒B", "5?", "5", "0", "0?", "2", "3"]
    assert shown(page.items, 2)[1] == "40%"
    assert page.caution.isVisible()

    page.class_choice.setCurrentIndex(1)
    exam.mark(exam.rows()[12], "correct")
    page.show_report(Report.of(exam), with_names=False)
    qtbot.waitUntil(lambda: "Average: 6.7 / 9" in page.summary.text())
    assert shown(page.grid, 1)[:2] == ["2組", "9"]
    assert not page.caution.isVisible()
    assert not page.grab().isNull()


def test_a_test_that_nobody_sat(page, qtbot):
    page.show_report(Report.of(exam_of("欠席")))
    qtbot.waitUntil(lambda: page.summary.text() == "Absent: 1")


def test_the_histogram_holds_every_total():
    bars = histogram([0, 9.5, 10, 100], 100)
    assert [(name, count) for name, count, _ in bars if count] == [("0–", 2), ("10–", 1), ("100", 1)]
