import openpyxl
import pytest

from marutsuke import MarutsukeError
from marutsuke.learning.corpus import read_corpus
from marutsuke.learning.terms import find_terms


@pytest.mark.parametrize(
    ("text", "general", "terms"),
    [
        ("植物は葉緑体で光合成をする。", "植物は光が好きだ。合成をする。", ["葉緑体", "光合成"]),
        ("光合成と二酸化炭素", "光合成速度を測る。", ["二酸化炭素"]),
        ("水が溶けた。", "水が溶ける。", []),
        ("The Electrode isn't 25 cm.", "the ruler isn't 30 cm", ["electrode"]),
        ("燃えやすい気体とCO2", "燃える。", ["co2", "気体"]),
    ],
)
def test_terms_are_the_words_that_general_text_lacks(text, general, terms):
    assert list(find_terms([text], [general], None)) == terms


def test_the_bundled_lists_stand_for_general_text():
    terms = find_terms(["学校の近くで葉緑体を見る。", "The water has chlorophyll."], None, None)
    assert set(terms) == {"葉緑体", "chlorophyll"}


def test_the_ratio_finds_everyday_words_that_a_subject_leans_on_and_drops_chance_ones():
    texts = ["the current is the same", "the current is big", "the current and the zebra"]
    general = ["the dog is big and the cat is the same"] * 5 + ["the current"]
    assert find_terms(texts, general, None) == {"zebra": 1}
    assert find_terms(texts, general, 3) == {"current": 3}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_a_folder_of_text_becomes_sentences(encoding, tmp_path):
    (tmp_path / "章").mkdir()
    text = "水は１００℃で沸騰する。「なぜ。」と問う。\r\n\r\n12\r\nIce melts. It is 0.5 g."
    (tmp_path / "章/理科.TXT").write_bytes(text.encode(encoding))
    (tmp_path / "図.png").write_bytes(b"\x89PNG")
    assert read_corpus(tmp_path) == [
        "水は100°Cで沸騰する。",
        "「なぜ。」と問う。",
        "Ice melts.",
        "It is 0.5 g.",
    ]


@pytest.mark.parametrize(
    ("rows", "columns", "texts"),
    [
        (
            [["氏名", "模範解答", "解答", "備考"], ["生徒壱", "蒸発する", "消える", "遅刻"]],
            [],
            ["蒸発する", "消える"],
        ),
        ([["理科"], ["番号", "名前", "問1"], [1, "生徒壱", "消える"]], [], ["消える"]),
        ([["単元", "本文"], ["天気", "雲ができる"]], ["本文"], ["雲ができる"]),
        ([["天気", "雲ができる"]], ["B"], ["雲ができる"]),
        ([["雲ができる"], ["雨がふる"]], [], ["雲ができる", "雨がふる"]),
    ],
)
def test_spreadsheet_columns_are_read_without_students_names(rows, columns, texts, tmp_path):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_corpus(tmp_path / "a.xlsx", columns) == texts


@pytest.mark.parametrize("separator", ";\t")
def test_a_comma_in_the_text_is_not_taken_for_the_separator(separator, tmp_path):
    (tmp_path / "a.csv").write_text(
        "単元|本文\n天気|冷えて,雲に,なる".replace("|", separator), encoding="utf-8"
    )
    assert read_corpus(tmp_path / "a.csv", ["本文"]) == ["冷えて,雲に,なる"]


@pytest.mark.parametrize(
    ("name", "columns", "message"),
    [
        ("a.csv", ["本文"], "no column 本文"),
        ("a.csv", ["A", "本文"], "no column 本文"),
        ("a.pdf", [], "neither text"),
        ("a.txt", [], "no text"),
    ],
)
def test_an_unusable_corpus_is_explained(name, columns, message, tmp_path):
    (tmp_path / name).write_text("1,2\n")
    with pytest.raises(MarutsukeError, match=message):
        read_corpus(tmp_path / name, columns)
