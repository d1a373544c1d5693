"""What a column can mean, and the words that teachers and forms use for each meaning."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache

from marutsuke.language import language


class Role(StrEnum):
    OTHER = "other"  # carried through to the export
    STUDENT = "student"
    NAME = "name"
    GIVEN_NAME = "given-name"
    CLASS = "class"
    YEAR = "year"
    EMAIL = "email"
    TIME = "time"
    ATTENDANCE = "attendance"
    QUESTION = "question"
    TEXT = "text"
    KEY = "key"
    ALTERNATIVES = "alternatives"
    POINTS = "points"
    VIEWPOINT = "viewpoint"
    CONDITIONS = "conditions"
    ELEMENTS = "elements"
    KIND = "kind"
    ANSWER = "answer"
    MARK = "mark"
    # What an export adds.
    PROBABILITY = "probability"
    VERDICT = "verdict"
    SCORE = "score"
    DECIDED_BY = "decided-by"
    NEEDS_REVIEW = "needs-review"
    SUGGESTION = "suggestion"
    REASON = "reason"
    COMMENT = "comment"
    NOTICE = "notice"
    SUBMISSION = "submission"
    COUNTED = "counted"


IDENTITY_ROLES = (Role.STUDENT, Role.NAME, Role.GIVEN_NAME, Role.CLASS, Role.YEAR, Role.EMAIL, Role.TIME)
KEY_ROLES = (
    Role.TEXT,
    Role.KEY,
    Role.ALTERNATIVES,
    Role.POINTS,
    Role.VIEWPOINT,
    Role.CONDITIONS,
    Role.ELEMENTS,
    Role.KIND,
)
RESULT_ROLES = tuple(Role)[tuple(Role).index(Role.PROBABILITY) :]
REPEATABLE_ROLES = (Role.OTHER, Role.ALTERNATIVES, Role.CONDITIONS, Role.ELEMENTS)
# Ends the header of a column that an export adds, where the input has its own column of that name.
OWN_SUFFIX = " (Marutsuke)"

# Our own Japanese and English headers come first. Where two columns have one role, the earlier word wins.
_WORDS = {
    Role.STUDENT: "生徒ID|Student ID|児童ID|学生ID|学籍番号|学生番号|生徒番号|児童番号|受験番号|"
    "受講者ID|受験者ID|IDナンバ|IDナンバー|ID number|Student number|Student No|出席番号|出席No|"
    "名簿番号|生徒No|生徒コード|学籍No|学年組番号|学年クラス番号|年組番|年組番号|組番号|組番|"
    "Roll number|Roll No|Seat number|Attendance number|Pupil ID|User ID|ユーザーID|Student #|"
    "番号|番|Student|Pupil|生徒|児童|Number|No|ID|#",
    Role.NAME: "氏名|Name|生徒氏名|児童氏名|学生氏名|生徒名|児童名|学生名|姓名|姓/名|名/姓|"
    "フルネーム|Full name|Student name|Pupil name|名前|なまえ|回答者|解答者|姓|名字|苗字|"
    "Last name|Surname|Family name",
    Role.GIVEN_NAME: "名|First name|Given name",
    Role.CLASS: "組|Class|クラス|学級|クラス名|学級名|年組|学年組|学年クラス|くみ|何組|HR|Homeroom|"
    "Class name|Section",
    Role.YEAR: "学年|Year|年|Year group|Grade level",
    Role.EMAIL: "メールアドレス|Email|メール|Eメール|電子メール|Email address|Mail|ユーザー名|"
    "ユーザ名|Username",
    Role.TIME: "タイムスタンプ|Timestamp|完了時刻|Completion time|受験完了|Completed|提出日時|"
    "提出時刻|送信日時|"
    "回答日時|解答日時|完了日時|Submitted|Submitted at|Submission time|日時|開始時刻|Start time|開始日時|"
    "提出時間|送信時刻|回答時刻|入力日時|更新日時|受験日|受験日時|回答日|"
    "Started|Started on|日付|実施日|提出日|時刻|Date|Time",
    Role.ATTENDANCE: "出欠|Attendance|欠席|出欠席|出席|Absent",
    Role.QUESTION: "問題ID|Question ID|設問ID|問題番号|設問番号|問番号|問ID|問題No|設問No|質問ID|質問番号|"
    "Question number|Question No|Q No|Item ID|QID|小問|小問番号|設問|問|Q|Item",
    Role.TEXT: "問題文|Question text|設問文|質問文|問題内容|設問内容|問題|質問|問い|Question|Prompt",
    Role.KEY: "模範解答|Model answer|模範回答|模範解答例|模範解答文|正答例|解答例|回答例|正解例|"
    "模範答案|正答|正解|模範|"
    "Right answer|Correct answer|Reference answer|Answer key|Expected answer|Sample answer|Reference|Key",
    Role.ALTERNATIVES: "別解|Alternatives|別解答|別解例|許容解答|Alternative|Alternative answers|Also accept",
    Role.POINTS: "配点|Points|満点|Max points|Max score|Points possible|Full marks|Point",
    Role.VIEWPOINT: "観点|Viewpoint|評価の観点|評価観点|観点別",
    Role.CONDITIONS: "条件|Conditions|採点条件|解答条件|Condition",
    Role.ELEMENTS: "採点要素|Elements|要素|Scoring elements",
    Role.KIND: "解答の種類|Answer kind",
    Role.ANSWER: "解答|Answer|回答|生徒の解答|生徒の回答|生徒解答|生徒回答|児童の解答|児童の回答|学生の解答|"
    "学生の回答|生徒の答え|解答内容|回答内容|解答文|回答文|解答欄|回答欄|答案|答え|答|こたえ|記述|"
    "Student answer|Student's answer|Student response|Response|Answers|Responses",
    # Never 判定: an export's guesses must not pass for marks, even with its other columns deleted.
    Role.MARK: "正誤|Mark|○×|〇×|◯×|○/×|正否|正誤判定|採点|採点結果|教員の採点|Teacher's mark|"
    "Correct|Is correct|Label",
    Role.PROBABILITY: "正解確率|Probability",
    Role.VERDICT: "判定|Verdict",
    Role.SCORE: "得点|Score|点数|スコア|点",
    Role.DECIDED_BY: "判定者|Decided by",
    Role.NEEDS_REVIEW: "要確認|Needs review",
    Role.SUGGESTION: "自動判定|Automatic verdict",
    Role.REASON: "理由|Reason",
    Role.COMMENT: "コメント|Comment",
    Role.NOTICE: "セルの注意|Cell notice",
    Role.SUBMISSION: "提出回|Submission",
    Role.COUNTED: "提出の扱い|Counted",
    # Known to be no question.
    Role.OTHER: "備考|メモ|感想|性別|ふりがな|フリガナ|よみがな|氏名カナ|合計|合計点|合計点数|総得点|"
    "総合点|順位|平均|"
    "評価|評定|評点|学校|学校名|教科|科目|単元|班|状態|ステータス|継続時間|所要時間|所属|所属組織|"
    "部署|グループ|"
    "フィードバック|クイズのフィードバック|最終変更時刻|最終更新日時|成績の投稿時刻|Notes|Note|"
    "Remarks|Memo|Comments|"
    "Gender|Total|Total score|Total points|Rank|Grade|School|Subject|State|Status|Duration|Time taken|"
    "Institution|Department|Group|Groups|Feedback|Quiz feedback|Last modified time|Grade posted time",
}
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】|※.*")
_DECORATION = "()[]【】<>〈〉《》「」★☆●■□◆◇▼▶※"
_REQUEST = re.compile(
    r"^(?:(?:あなたの|自分の)お?|お|ご|whatisyour|(?:please)?(?:enter|select|write)your|your)|"
    r"(?:を(?:半角|数字|で|フルネーム)*(?:入力|記入|選[択んびべ]|書[いきけ]|教えて|どうぞ).*|は|(?:は何.?)?ですか)$"
)
_FORM_NUMBER = re.compile(r"^\s*(?:\d\s*[.．)）、]|[QＱ]\d[\s.．:：]|[①-⑤])")
# Microsoft's adds a digit to a title that repeats one of its own. 生徒2 is somebody's name.
_REPEAT_DIGIT = re.compile("^(name|名前|氏名|email|メール|id)[123]$")
_AFTERTHOUGHT = re.compile(r"\n|[/／]\s*[A-Za-z]|\s(?:例|半角|全角)")
_SOMEONES_ANSWER = re.compile(
    r"(?:(?:生徒|児童|学生|受験者|学習者|受講者|子ども|pupil|student|learner|candidate|user)(?:'?s|の)?)?"
    r"(?:解答|回答|答え|答案|記述|answer|response)(?:文|内容|テキスト|text)?"
)
_NAME_READING = re.compile(r"(?:お?名前|氏名)[(の]?(?:ふりがな|フリガナ|よみがな|かな|カナ|ローマ字)\)?")
_GRADE_OUT_OF = re.compile(r"(?:評点|評定|grade|q\d+)/[\d,]+")


def fold(text: str) -> str:
    """Text without the differences that a header's meaning does not depend on."""
    return re.sub(r"[\s_\-.:・*?。、\u200b\ufeff]", "", unicodedata.normalize("NFKC", text).casefold())


_MEANINGS = {
    fold(word): (role, rank) for role, words in _WORDS.items() for rank, word in enumerate(words.split("|"))
}


@lru_cache(maxsize=8192)
def meaning(header: str) -> tuple[Role, int] | None:
    """A header's role, and its rank among the words for that role: 0 and 1 are our own."""
    folded = fold(header)
    if folded in _MEANINGS:
        return _MEANINGS[folded]
    if _GRADE_OUT_OF.fullmatch(folded) or _NAME_READING.fullmatch(folded):
        return Role.OTHER, 0
    if re.search(r"\(\d+\)$", folded):
        return None  # 問(1) is a question of its own
    bare = (_REMARK.sub("", folded) or folded).strip(_DECORATION)
    found = (Role.ANSWER, 0) if _SOMEONES_ANSWER.fullmatch(bare) else _MEANINGS.get(bare)
    found = found or _asked_by_a_form(header)
    return (found[0], found[1] + 100) if found else None


def _asked_by_a_form(header: str) -> tuple[Role, int] | None:
    """Who the student is, as a form asks it: numbered, in a sentence, with an example or in two languages."""
    title = _AFTERTHOUGHT.split(_FORM_NUMBER.sub("", header).strip())[0]
    bare = _REPEAT_DIGIT.sub(r"\1", _REMARK.sub("", fold(title)).strip(_DECORATION))
    found = _MEANINGS.get(_REQUEST.sub("", bare))
    return found if found and found[0] in IDENTITY_ROLES and bare not in ("no", "#") else None


def role_of(header: str) -> Role | None:
    found = meaning(header)
    return found[0] if found else None


def is_bare_number(header: str) -> bool:
    """Such a column may count students, questions or only rows."""
    return fold(header) in ("番号", "no", "id", "#", "number")


def heading(role: Role) -> str:
    """The header that we write for a role. It is part of the file format, so either language reads back."""
    return _WORDS[role].split("|")[language() == "en"]
