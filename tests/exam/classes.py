"""Two classes whose totals can be worked out by eye. Only 生徒B's first answer is the model's to judge."""

from marutsuke.exam import Exam
from tests.exam.fakes import KEY, FakeScorer, reading_of


def two_classes():
    reading = reading_of(
        f"||模範解答|{KEY}|イ|ウ",
        "||配点|4|2|3",
        "||観点|思考|知識|知識",
        f"10組|2|生徒E|{KEY}|イ|",
        "10組|1|生徒D||エ|ｱ",
        "10組|3|生徒F|欠席||",
        "2組|10|生徒C||イ|ア",
        "2組|2|生徒B|<b>消える</b>|イ|ウ",
        f"2組|1|生徒A|{KEY}|イ|ウ",
        header="組|番号|氏名|問1|問2|問3",
    )
    return Exam.from_reading(reading, FakeScorer())
