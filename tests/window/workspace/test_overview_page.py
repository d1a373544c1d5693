from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLabel

from marutsuke_app.window.workspace.answer_table import Column
from tests.window.teacher import CLASS, HEADER, HOPELESS, LIKELY, LOGITS, SURE, UNLIKELY, lines, shown

LEFT = Qt.MouseButton.LeftButton


def on_histogram(histogram, chance):
    return histogram.mapFromScene(histogram.getViewBox().mapViewToScene(QPointF(chance, 0.5)))


def test_identical_answers_are_one_row_and_a_guess_is_not_called_a_decision(teacher):
    teacher.open()
    table = teacher.page.table
    assert shown(table, Column.ANSWER) == [SURE, LIKELY, UNLIKELY, HOPELESS, "(no answer)"]
    assert shown(table, Column.COUNT) == ["1", "2", "1", "1", "1"]
    assert shown(table, Column.MARK) == ["○", "○", "×", "×", "Blank"]
    assert shown(table, Column.CHANCE) == ["99%", "59%", "31%", "1%", "0%"]
    assert shown(table, Column.STATUS) == ["AI's guess", "! Check", "! Check", "AI's guess", "✓ Rule"]


def test_marks_advance_and_the_rows_stay_put(teacher):
    teacher.open()
    teacher.press("X", "3", "O", "H", "Up", "Delete")
    assert shown(teacher.page.table, Column.ANSWER)[:4] == [SURE, LIKELY, UNLIKELY, HOPELESS]
    assert shown(teacher.page.table, Column.MARK)[:3] == ["×", "△ 3 pt", "○"]
    assert teacher.marks() == {SURE: ("incorrect", 0), LIKELY: ("partial", 3), UNLIKELY: ("correct", 4)}


def test_sorting_filtering_and_searching(teacher):
    teacher.open()
    page, header = teacher.page, teacher.page.table.horizontalHeader()
    for _ in range(2):
        QTest.mouseClick(
            header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(Column.COUNT) + 12, 8)
        )
    assert shown(page.table, Column.ANSWER)[0] == LIKELY
    QTest.keyClick(page.filter, Qt.Key.Key_Down)
    assert shown(page.table, Column.ANSWER) == [LIKELY, UNLIKELY]
    page.search.setText("生徒０４")
    assert shown(page.table, Column.ANSWER) == [UNLIKELY]


def test_the_menu_sorts_for_the_keyboard(teacher):
    teacher.open()
    (by_chance,) = (each for each in teacher.page.marks.findChildren(QAction) if each.text() == "Chance of ○")
    by_chance.trigger()
    assert shown(teacher.page.table, Column.ANSWER)[-2:] == [LIKELY, SURE]


def test_typing_in_the_search_box_marks_nothing(teacher):
    teacher.open(lines(["ox", "xo"]))
    teacher.press("Ctrl+F", "O", "X", "Return")
    assert teacher.marks() == {}
    teacher.press("O")
    assert teacher.marks() == {"ox": ("correct", 4)}


def test_similar_answers_are_listed_together_and_marked_as_one_step(teacher):
    alike = "色が変わるからです。"
    teacher.open(CLASS + lines([alike], first=7))
    teacher.click_row(teacher.page.table, shown(teacher.page.table, Column.ANSWER).index(HOPELESS))
    teacher.press("S", "Shift+Down", "X")
    assert set(teacher.marks()) == {HOPELESS, alike}
    teacher.press("Ctrl+Z")
    assert teacher.marks() == {}


def test_dragging_on_the_histogram_moves_marks_counts_and_point_before_it_is_dropped(teacher):
    teacher.open(lines([SURE, LIKELY, UNLIKELY, HOPELESS], marks="○×○×"))
    page, histogram = teacher.page, teacher.page.tuning.histogram
    QTest.mousePress(histogram.viewport(), LEFT, pos=on_histogram(histogram, 0.5))
    assert [cell.text() for cell in page.tuning.roc.cells.values()] == ["1", "1", "1", "1"]
    QTest.mouseMove(histogram.viewport(), on_histogram(histogram, 0.2))
    assert shown(page.table, Column.MARK) == ["○", "○", "○", "×"]
    assert page.counts.text().split() == ["○", "3", "×", "1"]
    assert [each.tolist() for each in page.tuning.roc.plot.point.getData()] == [[0.5], [1.0]]
    assert not teacher.exam.can_undo
    QTest.mouseRelease(histogram.viewport(), LEFT, pos=on_histogram(histogram, 0.2))
    assert (teacher.exam.threshold, page.tuning.slider.value()) == (0.2, 20)
    teacher.press("Ctrl+Z")
    assert (teacher.exam.threshold, teacher.exam.can_undo) == (0.5, False)


def test_a_threshold_for_one_question_leaves_the_others_and_the_teachers_marks(teacher):
    teacher.open()
    teacher.press("O")
    teacher.click("This question")
    QTest.keyClick(teacher.page.tuning.slider, Qt.Key.Key_End)
    assert [question.threshold for question in teacher.exam.questions] == [1, 0.5]
    assert shown(teacher.page.table, Column.MARK)[:2] == ["○", "×"]
    teacher.click("This question has its own (100%): remove")
    assert teacher.desk.question.threshold == 0.5


def test_one_click_picks_the_best_or_a_capped_threshold(teacher):
    teacher.open(lines([SURE, LIKELY, UNLIKELY, UNLIKELY, HOPELESS], marks="○×○○×"))
    assert "Agrees on 40% of 5 marks (AUC 0.67)" in teacher.reads()
    teacher.click("Best agreement")
    assert "Agrees on 80% of 5 marks" in teacher.reads()
    teacher.click("Cap wrong ○ at")
    assert shown(teacher.page.table, Column.MARK) == ["○", "×", "×", "×"]


def test_without_both_kinds_of_mark_it_says_what_is_needed_and_labels_the_reference(teacher, scorer):
    scorer.manifest.reference_curve = {"fpr": [0, 0.1, 1], "tpr": [0, 0.9, 1], "auc": 0.9}
    teacher.open()
    roc = teacher.page.tuning.roc
    assert "one answer ○ and one ×" in roc.summary.text()
    assert "(AUC 0.90), for reference only" in teacher.reads()
    assert not (roc.best.isEnabled() or roc.plot.point.isVisible())
    teacher.press("O")
    assert "one answer × too" in roc.summary.text()
    teacher.press("X")
    assert "reference" not in teacher.reads()
    assert "lean to hard answers" in teacher.reads()


def test_an_alternative_regrades_the_question_and_moves_on(teacher):
    teacher.open()
    teacher.press("Down", "Down", "A")
    assert f"Also accepted: {UNLIKELY}" in teacher.reads()
    assert [group.answer for group in teacher.page.table.selected()] == [HOPELESS]
    teacher.press("Ctrl+Z")
    assert "Also accepted" not in teacher.reads()
    assert teacher.marks() == {}
    teacher.press("A")  # its scores are kept, so this time nothing is graded
    assert [group.answer for group in teacher.page.table.selected()] == [HOPELESS]


def test_a_comment_reaches_everyone_who_gave_the_answer(teacher):
    teacher.open()
    teacher.replies = [lambda dialog: (dialog.setTextValue("どこへ行く？"), dialog.accept())]
    teacher.press("Down", "C")
    assert [row.student for row in teacher.exam.rows() if row.comment] == ["2", "3"]


def test_hidden_names_show_nowhere_and_cannot_be_searched(teacher):
    teacher.open()
    teacher.choose("Hide names")
    page = teacher.page
    assert page.table.isColumnHidden(Column.STUDENTS)
    assert "生徒" not in page.why.text.toPlainText()
    page.search.setText("生徒")
    assert shown(page.table, Column.ANSWER) == []
    teacher.press("Ctrl+2")
    assert "生徒" not in teacher.reads()


def test_markup_in_an_answer_or_a_key_stays_text(teacher):
    answer, key = "<b>水</b>が<img src=x>&amp;", "<i>水</i>が蒸発するから。"
    teacher.open(lines([answer, answer + "<br>"], "<h1>問", key))
    teacher.press("O")
    assert "<img src=x>&amp;" in teacher.page.why.text.toPlainText()
    teacher.press("Ctrl+2")
    teacher.click("Also answers that the AI is sure of")
    assert teacher.page.card.answer.toPlainText().count(answer) == 2
    marked_up = [label for label in teacher.window.findChildren(QLabel) if "<" in label.text()]
    assert {label.textFormat() for label in marked_up} == {Qt.TextFormat.PlainText}


def test_the_dot_is_on_the_curve_and_agrees_with_the_matrix_where_rules_decide(teacher, scorer):
    scorer.logits = LOGITS | {"呼吸": 7.0, "蒸散": 5.0}
    terms = lines(["光合成", "呼吸", "蒸散"], "問2", "光合成", marks="○×○")
    teacher.open(lines([SURE, LIKELY, UNLIKELY, HOPELESS], marks="○×○×") + terms)
    tuning = teacher.page.tuning
    for threshold, expected in ((100, [1, 3, 0, 3]), (50, [2, 2, 1, 2]), (0, [3, 1, 2, 1])):
        tuning.slider.setValue(threshold)
        assert [int(cell.text()) for cell in tuning.roc.cells.values()] == expected
        dot = tuple(each.item() for each in tuning.roc.plot.point.getData())
        assert dot == (expected[2] / 3, expected[0] / 4)
        assert dot in zip(*tuning.roc.plot.curve.getData(), strict=True)
    teacher.press("Ctrl+Down")
    teacher.click("This question")
    assert not tuning.roc.best.isEnabled()


def test_after_a_click_on_a_setting_the_arrow_keys_still_move_between_answers(teacher):
    teacher.open(lines([SURE, LIKELY, UNLIKELY, HOPELESS], marks="○×○×"))
    tuning = teacher.page.tuning
    for row, control in enumerate((tuning.slider, tuning.for_all), 1):
        QTest.mouseClick(control, LEFT)
        teacher.press("Down")
        assert teacher.page.table.selected_rows() == [row]
    assert (teacher.exam.threshold, tuning.for_all.isChecked()) == (0.5, True)


def test_the_wheel_changes_no_threshold_points_or_condition(teacher):
    def scroll_over(*controls):
        for control in controls:
            QTest.wheelEvent(
                control.window().windowHandle(),
                control.mapTo(control.window(), QPointF(9, 9)),
                QPoint(0, -120),
            )

    def scroll_over_all(editor):
        scroll_over(*editor.findChildren(QComboBox), *editor.findChildren(QAbstractSpinBox))
        editor.accept()

    rows = [f"{row},30字以内" for row in lines([SURE, LIKELY, UNLIKELY, HOPELESS], marks="○×○×")]
    teacher.open(rows, header=f"{HEADER},条件")
    page = teacher.page
    scroll_over(page.tuning.slider, page.tuning.roc.cap, page.marks.points)
    teacher.replies = [scroll_over_all]
    teacher.press("Ctrl+K")
    assert (teacher.replies, teacher.exam.can_undo, page.marks.points.value()) == ([], False, 2)


def test_undo_returns_to_its_answer_though_a_filter_hid_it(teacher):
    teacher.open()
    teacher.press("O")
    QTest.keyClick(teacher.page.filter, Qt.Key.Key_Down)
    assert SURE not in shown(teacher.page.table, Column.ANSWER)
    teacher.press("Backspace", "X")
    assert teacher.marks() == {SURE: ("incorrect", 0)}


def test_a_condition_that_only_the_question_states_is_pointed_out(teacher):
    def take_offer(editor):
        editor.conditions.offer_buttons[0].click()
        editor.accept()

    teacher.open([f"{CLASS[0]},理由を二十字以内で書きなさい。"], header=f"{HEADER},問題文")
    assert "Stated in the question, but not checked" in teacher.reads()
    teacher.replies = [take_offer]
    teacher.press("Ctrl+K")
    assert "Stated in the question" not in teacher.reads()
