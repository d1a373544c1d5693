from marutsuke_app.window.workspace.answer_table import Column
from tests.window.teacher import HEADER, HOPELESS, LIKELY, SURE, UNLIKELY, lines, shown


def test_the_passes_come_together_then_the_fails_and_the_odd_one_is_flipped(teacher):
    teacher.open(step=3)
    table = teacher.page.table
    assert shown(table, Column.ANSWER) == [SURE, LIKELY]
    teacher.click_row(table, 1)
    teacher.press("Return")
    assert shown(table, Column.ANSWER) == [UNLIKELY, HOPELESS]
    teacher.press("Space", "Return")
    assert teacher.marks() == {
        SURE: ("correct", 4),
        LIKELY: ("incorrect", 0),
        UNLIKELY: ("correct", 4),
        HOPELESS: ("incorrect", 0),
    }
    teacher.press("Ctrl+Z")
    assert shown(table, Column.ANSWER) == [HOPELESS]


def test_a_page_is_confirmed_as_it_was_read_though_a_flip_moved_the_scores(teacher, scorer):
    twin = "水がなくなるからです。"
    scorer.logits = {LIKELY: 0.2, twin: 0.1}
    teacher.open(lines([LIKELY, twin]), step=3)
    teacher.press("Space")
    assert teacher.exam.rows()[1].verdict == "incorrect"
    assert shown(teacher.page.table, Column.MARK) == ["×", "○"]
    teacher.press("Return")
    assert teacher.marks()[twin] == ("correct", 4)


def test_no_row_out_of_sight_is_confirmed(teacher):
    teacher.open(
        lines([f"水が蒸発して食塩の結晶が残るから。{'あ' * 5 * size}" for size in range(1, 31)]), step=3
    )
    teacher.window.resize(1000, 560)
    teacher.settle()
    table = teacher.page.table
    in_sight = shown(table, Column.ANSWER)
    assert 1 < len(in_sight) < 10
    assert table.verticalScrollBar().maximum() == 0
    teacher.press("Return")
    assert set(teacher.marks()) == set(in_sight)


def test_the_chosen_row_says_why_and_whose_it_is(teacher):
    teacher.open([f"3,{row}" for row in lines([SURE, LIKELY])], step=3, header=f"組,{HEADER}")
    teacher.press("Down")
    why = teacher.page.why.text.toPlainText()
    assert "蒸発・食塩・結晶・残る" in why
    assert "Class 3 生徒02" in why
