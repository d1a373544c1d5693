import pytest

from marutsuke import MarutsukeError, sheets
from marutsuke.sheets import Mapping, Role
from tests.sheets.files import KEY, keys, papers, write

TWO = {"1": ["光合成", "酸素"], "2": ["呼吸", "水素"]}
BODY = "1|生徒A|光合成|酸素\n2|生徒B|呼吸|水素"
WIDE = f"番号|氏名|問1|問2\n{BODY}"


@pytest.fixture
def read(tmp_path):
    def read(content, key=None, mapping=None):
        path = write(tmp_path / ("a.xlsx" if isinstance(content, dict) else "a.csv"), content)
        return sheets.read(path, key and write(tmp_path / "key.xlsx", key), mapping)

    return read


WITH_THEIR_OWN_KEY = {
    "roll with titles and totals": (
        "2学期期末 理科\n実施日|11月26日\n\n"
        "No.|番|氏名|ふりがな|性別|問1|問2|合計\n||配点|||2|3|5\n||正答|||光合成|酸素|\n"
        "7|1|生徒A|せいと|男|光合成|酸素|5\n8|2|生徒B|せいと|女|呼吸|水素|0\n||平均|||||2.5\n※欠席者は後日"
    ),
    "bare numbers": f"番号|氏名|1|2\n|模範解答|光合成|酸素\n{BODY}",
    "boxed numbers": f"番号|氏名|【1】|【問2】気体\n|模範解答|光合成|酸素\n{BODY}",
    "unlabelled wording": f"番号|氏名|問1|問2\n||何というか。|答えなさい。\n|正答|光合成|酸素\n{BODY}",
    "circled numbers": f"出席　番号|名　前|①|②\n正解||光合成|酸素\n{BODY}",
    "two header rows": f"番号|氏名|大問1|\n||(1)|(2)\n|解答例|光合成|酸素\n{BODY}",
    "key row called 答え, at the end": f"{WIDE}\n|答え|光合成|酸素",
    "key row above the header": f"|模範解答|光合成|酸素\n{WIDE}",
    "unknown headers for the student": f"整理番号|受験者氏名|問一|問二\n|模範解答|光合成|酸素\n{BODY}",
    "key beside each answer": (
        "生徒ID|解答1|解答2|正解1|正解2\n1|光合成|酸素|光合成|酸素\n2|呼吸|水素|光合成|酸素"
    ),
    "ditto marks": "番号|設問|正答|解答\n1|問1|光合成|光合成\n2|〃|同上|呼吸\n1|問2|酸素|酸素\n2|||水素",
    "student written once": (
        "番号|設問|正答|解答\n1|問1|光合成|光合成\n|問2|酸素|酸素\n2|問1||呼吸\n|問2||水素\n-----"
    ),
    "key in a student's place": (
        "番号|設問|解答\n模範解答|問1|光合成\n1|問1|光合成\n2|問1|呼吸\n模範解答|問2|酸素\n1|問2|酸素\n2|問2|水素"
    ),
    "a sheet a question": {
        "問1": "模範解答|光合成\n\n番号|解答\n1|光合成\n2|呼吸",
        "問2": "模範解答：酸素\n番号|解答\n1|酸素\n2|水素",
    },
    "key sheet laid sideways": {"解答": WIDE, "正答": "問1|問2\n光合成|酸素"},
    "key sheet called 解答": {
        "答案": f"番号|氏名|はたらき|気体\n{BODY}",
        "解答": "問題|解答\nはたらき|光合成\n気体|酸素",
    },
    "key sheet with 番号 and 解答": {"回答": WIDE, "基準": "番号|問題|解答\n1|はたらき|光合成\n2|気体|酸素"},
    "decorated label": f"番号|氏名|問1|問2\n★模範解答||光合成|酸素\n{BODY}",
    "解答 over the questions": f"番号|氏名|解答|\n||問1|問2\n|正答|光合成|酸素\n{BODY}",
    "merged down over three rows": (
        f"番号|氏名|問1|問2\n番号|氏名|はたらき|気体\n番号|氏名|知|思\n|正答|光合成|酸素\n{BODY}"
    ),
    "a question called 記述": f"番号|氏名|用語|記述\n|模範解答|光合成|酸素\n{BODY}",
    "statistics": f"{WIDE}\n正答||光合成|酸素\n受験者数||2|2\n標準偏差||1|1\n|得点率|50%|50%",
    "key table to the right": (
        "番号|問1|問2||問題ID|模範解答\n1|光合成|酸素||問2|酸素\n2|呼吸|水素||問1|光合成"
    ),
    "key table to the left": "問|正答||番号|問1|問2\n1|光合成||1|光合成|酸素\n2|酸素||2|呼吸|水素",
    "key table lower down, with a title": {
        "S": "番号|問1|問2||正解一覧\n1|光合成|酸素||問題|解答\n2|呼吸|水素||問1|光合成\n||||問2|酸素"
    },
    "key table beside a row an answer": (
        "番号|設問|解答||設問|正答\n1|問1|光合成||問1|光合成\n2|問1|呼吸||問2|酸素\n1|問2|酸素\n2|問2|水素"
    ),
    "key table with a title beside the answers' header": (
        "番号|問1|問2||模範解答\n1|光合成|酸素||問|答え\n2|呼吸|水素||問1|光合成\n||||問2|酸素"
    ),
    "key table with no gap": "番号|問1|問2|問題|正答\n1|光合成|酸素|問1|光合成\n2|呼吸|水素|問2|酸素",
    "key table with only a title": f"{WIDE}\n\n模範解答\n問1|光合成\n問2|酸素",
    "key across, out of line with the answers": f"|問1|問2\n正答|光合成|酸素\n\n{WIDE}",
    "key across, to the right": "番号|問1|問2|||問1|問2\n1|光合成|酸素||正答|光合成|酸素\n2|呼吸|水素",
    "key in two blocks": {"答案": WIDE, "基準": "理科\n問題|正答|問題|正答\n問1|光合成|問2|酸素"},
    "解答 beside 生徒の解答": (
        "番号|問題|解答|生徒の解答\n1|問1|光合成|光合成\n2|問1||呼吸\n1|問2|酸素|酸素\n2|問2||水素"
    ),
    "a question called 年": f"番号|氏名|人物|年\n|正答|光合成|酸素\n{BODY}",
    "a question that asks for a name": f"番号|氏名|1. 用語|2. 名前を書け\n|正答|光合成|酸素\n{BODY}",
    "an example": f"番号|氏名|問1|問2\n例|見本|○○|△△\n|正答|光合成|酸素\n{BODY}",
    "key table above": f"{KEY}\n\n{WIDE}",
    "key table below": f"{WIDE}\n\n解答一覧\n{KEY}",
    "an empty column within one table": (
        "番号|解答||設問|正答\n1|光合成||問1|光合成\n2|呼吸||問1|\n1|酸素||問2|酸素\n2|水素||問2|"
    ),
    "番号 numbers the questions": (
        "氏名|番号|正解|回答\n1|1|光合成|光合成\n1|2|酸素|酸素\n2|1|光合成|呼吸\n2|2|酸素|水素"
    ),
    "a sheet of scores beside the answers": {"得点": "番号|問1|問2\n1|2|3", "答案": WIDE, "Sheet3": KEY},
}


@pytest.mark.parametrize("content", WITH_THEIR_OWN_KEY.values(), ids=WITH_THEIR_OWN_KEY)
def test_files_that_hold_their_key(read, content):
    reading = read(content)
    assert (papers(reading), keys(reading)) == (TWO, ["光合成", "酸素"])


@pytest.mark.parametrize(
    "key",
    [
        "問1|光合成\n問2|酸素",
        "|模範解答\n問2|酸素\n問1|光合成",
        "No|答え\n1|光合成\n2|酸素",
        "Question ID|Correct answer|Points\nQ2|酸素|3\nQ1|光合成|2点\nTotal||5",
        "番号|問１|問２\n模範解答|光合成|酸素",
    ],
)
def test_key_files(read, key):
    assert keys(read(WIDE, key)) == ["光合成", "酸素"]


@pytest.mark.parametrize(
    "header",
    [
        "Pupil|Q No.|Correct Answer|Pupil's answer",
        "受験番号|設問No.|模範解答（例）|受験者の解答",
        "ID|問|正答例|解答テキスト",
    ],
)
def test_other_spellings(read, header):
    reading = read(f"{header}\n1|1|光合成|呼吸")
    assert (papers(reading), keys(reading)) == ({"1": ["呼吸"]}, ["光合成"])


def test_numbered_keys_are_alternatives(read):
    question = read(WIDE, "問題ID|正答1|正答2|別解①\n問1|光合成|炭酸同化|炭素同化").questions[0]
    assert (question.key, question.alternatives) == ("光合成", ("炭酸同化", "炭素同化"))


@pytest.mark.parametrize(
    ("content", "key"),
    [
        (WIDE, KEY.replace("配点", "点数")),
        (f"{WIDE}\n|正答|光合成|酸素\n|点数|2|3", None),
        (f"番号|氏名|問1|問2\n||(2点)|(3点)\n|正答|光合成|酸素\n{BODY}", None),
    ],
)
def test_other_ways_to_state_points(read, content, key):
    reading = read(content, key)
    assert (papers(reading), [question.points for question in reading.questions]) == (TWO, [2, 3])


def test_two_columns_for_one_entry_of_the_key_are_refused(read):
    with pytest.raises(MarutsukeError, match=r"columns B .* and C"):
        read("番号|問1 記号|問1 理由\n1|ア|光るから", KEY)


def test_a_key_numbered_in_two_columns(read):
    reading = read("番号|1(1)|1(2)|2\n1|a|b|c", "大問|小問|正解\n1|(1)|a\n|(2)|b\n2||c")
    assert (keys(reading), reading.notes) == (["a", "b", "c"], [])


FORMS = {
    "Google, questions as sentences": (
        "タイムスタンプ|スコア|出席番号（半角数字）|名前を入力してください|"
        "1. はたらきは？|2. 気体は？|授業の感想を書いてください\n"
        "2026/11/26 13:04|0 / 5|1|生徒A|光合成|酸素|楽しい\n2026/11/26 13:05|0 / 5|2|生徒B|呼吸|水素|"
    ),
    "every item numbered": (
        "1. 出席番号は何番ですか|2. お名前をどうぞ|問1 はたらきは？|問2 気体は？\n" + BODY
    ),
    "Microsoft, nobody signed in": (
        "Id|Start time|Completion time|Email|Name|Name2|Points - Name|Q1 What?|Points - Q1 What?|Q2 Which?\n"
        "8|11/26/26 13:00|11/26/26 13:05|anonymous||1||光合成||酸素\n"
        "9|11/26/26 13:00|11/26/26 13:05|anonymous||2||呼吸||水素"
    ),
    "Microsoft, no start time": (
        "ID|完了時刻|メール|名前|問1|問2\n8|13:05|anonymous|1|光合成|酸素\n9|13:05|anonymous|2|呼吸|水素"
    ),
    "Moodle before 4.5": (
        "姓|名|IDナンバー|状態|開始日時|受験完了|所要時間|評点/5.00|解答 1|解答 2\n"
        "生徒|A|1|終了|||9 分|2|光合成|酸素\n生徒|B|2|終了|||9 分|0|呼吸|水素\n全平均|||||||1||"
    ),
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_forms(read, content):
    reading = read(content, KEY)
    assert (papers(reading), keys(reading)) == (TWO, ["光合成", "酸素"])


def test_anonymous_responses_are_not_one_student(read):
    reading = read("メール|問1|問2\nanonymous|光合成|酸素\nanonymous|呼吸|水素", KEY)
    assert list(papers(reading).values()) == list(TWO.values())


def test_points_come_from_a_title_or_a_forms_score_unless_the_key_states_them(read):
    content = "番号|問1（4点）|問2|問2 [スコア]\n1|光合成|酸素|-- / 6"
    assert [question.points for question in read(content).questions] == [4, 6]
    assert [question.points for question in read(content, KEY).questions] == [2, 3]


def test_points_left_out_of_one_question_are_pointed_out(read):
    assert read(WIDE, KEY.removesuffix("3")).notes == ["No points are given for 問2, so each is worth 1."]


def test_a_row_counter_is_not_a_student_number(read):
    reading = read("No|氏名|問題No|解答\n1|生徒A|1|光合成\n2|生徒A|2|酸素", KEY)
    assert papers(reading) == {"生徒A": ["光合成", "酸素"]}


@pytest.mark.parametrize(
    "content",
    [
        "組|番号|問1|問2\n1組|1|光合成|酸素\n2組|1|呼吸|水素",
        "1. あなたの組を選びなさい。|2. 出席番号を入力しなさい。|問1|問2\n1組|1|光合成|酸素\n2組|1|呼吸|水素",
        "Q1 クラス|Q2 出席番号|問1|問2\n1組|1|光合成|酸素\n2組|1|呼吸|水素",
        "クラス / Class|出席番号 例：3|問1|問2\n1組|1|光合成|酸素\n2組|1|呼吸|水素",
        "組|出席番号|出席番号|問1|問2\n1組|1||光合成|酸素\n2組||1|呼吸|水素",
        "所属クラス|番号|問1|問2\n1組|1|光合成|酸素\n2組|1|呼吸|水素",
        "1組\n番号|問1|問2\n1|光合成|酸素\n\n2組 理科\n番号|問1|問2\n1|呼吸|水素",
        {"1組": "番号|問1|問2\n1|光合成|酸素", "2組": "番号|問１|問２\n1|呼吸|水素"},
    ],
)
def test_number_1_in_two_classes_is_two_students(read, content):
    assert papers(read(content, KEY)) == {"1組/1": TWO["1"], "2組/1": TWO["2"]}


def test_several_files_are_one_test(tmp_path):
    files = {
        "理科_1組.csv": "番号|問1|問2\n1|光合成|酸素",
        "理科_2組.xlsx": "番号|問1|問2\n1|呼吸|水素",
        "k.csv": KEY,
    }
    reading = sheets.read([write(tmp_path / name, content) for name, content in files.items()])
    assert (papers(reading), keys(reading)) == ({"1組/1": TWO["1"], "2組/1": TWO["2"]}, ["光合成", "酸素"])


def test_a_file_a_student(tmp_path):
    paths = [write(tmp_path / f"{name}.csv", f"問題|解答\n問1|{a}\n問2|{b}") for name, (a, b) in TWO.items()]
    assert papers(sheets.read(paths, write(tmp_path / "key.csv", KEY))) == TWO


def test_two_names_with_one_number_are_two_students(read):
    reading = read(WIDE.replace("2|生徒B", "1|生徒B"), KEY)
    assert list(papers(reading)) == ["1", "1 #2"]
    assert "share the number 1" in reading.notes[0]


def test_leading_zeros_tell_students_apart_in_one_list(read):
    reading = read("生徒ID|模範解答|解答\n0101|a|b\n101|a|c")
    assert (papers(reading), reading.notes) == ({"0101": ["b"], "101": ["c"]}, [])


def test_a_key_row_stays_one_above_students_numbered_like_questions(read):
    reading = read("番号|氏名|問1|問2\n模範解答||光合成|酸素\n1-1|生徒A|呼吸|水素")
    assert (papers(reading), keys(reading)) == ({"1-1": ["呼吸", "水素"]}, ["光合成", "酸素"])


def test_a_blank_paper_above_a_key_table_is_not_its_title(read):
    assert papers(read(f"{WIDE}\n3\n\n{KEY}")) == TWO | {"3": [None, None]}


def test_a_name_with_a_digit_is_no_header(read):
    reading = read("|問1|問2\n生徒1|光合成|酸素\n生徒2|呼吸|水素", KEY)
    assert papers(reading) == {"生徒1": ["光合成", "酸素"], "生徒2": ["呼吸", "水素"]}


def test_a_key_file_in_two_blocks(read):
    assert keys(read(WIDE, "問題|正答||問題|正答\n問1|光合成||問2|酸素")) == ["光合成", "酸素"]


def test_a_row_that_names_nobody_is_kept_with_a_note(read):
    reading = read(f"{WIDE}\n||呼吸|酸素", KEY)
    assert papers(reading) == TWO | {"#3": ["呼吸", "酸素"]}
    assert "no number or name: 1" in reading.notes[0]


def test_an_absence_noted_in_place_of_the_total(read):
    assert papers(read("番号|問1|問2|合計\n1|||欠席", KEY)) == {"1": [None, None]}


def test_a_student_can_be_absent_for_part_of_a_test(read):
    assert papers(read("番号|問1|問2|問3\n1|光合成|欠席|欠席")) == {"1": ["光合成", None, None]}


@pytest.mark.parametrize(
    "row",
    [
        "3|生徒C|欠席||",
        "3|生徒C|欠席（発熱）|ー|",
        "3|生徒C|欠席のため未受験||",
        "3|生徒C|当日欠席||",
        "3|生徒C|休み|休み|",
        "3|生徒C（欠席）|||",
        "3|生徒C|||公欠",
        "3|転出|||",
        "3||||",
    ],
)
def test_absences(read, row):
    assert papers(read(f"番号|氏名|問1|問2|備考\n{BODY}\n{row}", KEY)) == TWO | {"3": [None, None]}


def test_an_absence_noted_on_one_row_holds_for_the_blank_paper(read):
    assert papers(read("番号|問題ID|解答|出欠\n1|問1||欠席\n1|問2||", KEY)) == {"1": [None, None]}


def test_a_word_for_absence_can_be_an_answer(read):
    assert papers(read("番号|模範解答|解答\n1|欠席|欠席\n2|休日|休み")) == {"1": ["欠席"], "2": ["休み"]}


def test_a_blank_paper_is_pointed_out(read):
    reading = read(f"{WIDE}\n3|生徒C||", KEY)
    assert papers(reading)["3"] == ["", ""]
    assert "score 0: 3." in reading.notes[0]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [("2026/11/26 1:04:16 午後 GMT+9", "2026/11/26 11:00:00 午前 GMT+9"), ("2026年 11月 26日 13:09", "-")],
)
def test_submissions_are_numbered_by_time_and_differences_flagged(read, later, earlier):
    reading = read(f"タイムスタンプ|番号|問1|問2\n{later}|1|光合成|酸素\n{earlier}|０１|呼吸|酸素", KEY)
    assert [(answer.submission, answer.notice) for answer in reading.answers] == [
        (2, "resubmitted"),
        (2, ""),
        (1, "resubmitted"),
        (1, ""),
    ]
    assert "more than once" in reading.notes[0]


def test_marks(read):
    cells = ["〇", "✕", "1", "0", "正", "FALSE", "△", "△2", "保留", ""]
    reading = read([["模範解答", "解答", "正誤"], *(["a", "b", cell] for cell in cells)])
    marks = ["correct", "incorrect"] * 3 + ["partial", "partial", "held", None]
    assert [answer.mark for answer in reading.answers] == marks
    assert reading.answers[7].mark_points == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("生徒ID|模範解答|解答|回答\n1|a|b|c", r"a.csv, row 1: columns C \(解答\) and D \(回答\)"),
        ("甲|乙\na|b", "no column of answers"),
        (KEY, "no students' answers"),
        ("模範解答|解答", "no answers under the header"),
        ("模範解答|解答|配点\na|b|二点くらい", "row 2: the points"),
        ("模範解答|解答|正誤\na|b|まあまあ", 'row 2: "まあまあ" in column C'),
        (
            "問題ID|模範解答|解答\n1|a|b\n1|c|d",
            'row 3: the Model answer of "1" differs from that at a.csv, row 2',
        ),
        ("番号|問1||番号|問1\n1|a||1|b", "second table seems to begin at D1"),
        ("番号|問1\n1|a\n\n番号|問2\n1|b", "second table seems to begin at A4"),
        ("模範解答|a\n番号|解答\n1|a\n模範解答|b\n番号|解答\n1|b", "second table seems to begin at A5"),
        ("氏名|生徒A|生徒B\n問1|a|b", '"問1" stands where a student should'),
        ("模範解答|解答\na|b|c", "row 2: there are more cells than headers"),
    ],
)
def test_ambiguous_files_are_refused_by_name(read, content, message):
    with pytest.raises(MarutsukeError, match=message):
        read(content)


def test_a_mapping_names_columns_by_header_or_letter_and_spares_the_key_sheet(read):
    content = {"S": "表題|その2\n\n甲|乙|丙\n1|問1|光合成\n1|問2|酸素", "K": KEY}
    mapping = Mapping({"甲": Role.STUDENT, "B": Role.QUESTION, "c": Role.ANSWER}, header_row=3)
    reading = read(content, mapping=mapping)
    assert (papers(reading), keys(reading)) == ({"1": TWO["1"]}, ["光合成", "酸素"])


def test_with_no_header_the_first_row_is_an_answer(read):
    reading = read(
        "光合成|呼吸\n光合成|蒸散", mapping=Mapping({"A": Role.KEY, "B": Role.ANSWER}, header_row=0)
    )
    assert papers(reading) == {"#1": ["呼吸"], "#2": ["蒸散"]}


@pytest.mark.parametrize("extension", [".xlsx", ".csv"])
def test_a_filled_in_template_reads(tmp_path, extension):
    path = tmp_path / f"template{extension}"
    sheets.write_template(path, questions=2)
    tables = {grid.sheet: grid.rows for grid in sheets.Sources.from_files(path).grids}
    next(iter(tables.values())).append(["1組", "1", "生徒A", "光合成", "酸素"])
    write(path, tables if extension == ".xlsx" else tables[""])
    assert papers(sheets.read(path)) == {"1組/1": TWO["1"]}
