"""The 条件 text: reading it and writing it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from marutsuke.grading.rules.text import KANJI_DIGITS, arabic, fold
from marutsuke.language import tr


class Rule(StrEnum):
    """Each value is how the 条件 text spells it."""

    AT_MOST = "以内"
    AT_LEAST = "以上"
    EXACTLY = "ちょうど"
    ABOUT = "程度"
    WORDS = "指定語句"
    ENDING = "文末"
    EXTRACT = "抜き出し"
    KANJI = "漢字指定"
    HIRAGANA = "ひらがな指定"
    KATAKANA = "カタカナ指定"
    ANY_ORDER = "順不同"
    ALL_OR_NOTHING = "完答"

    @property
    def default_deduction(self) -> float | None:
        return 1.0 if self is Rule.ENDING else None

    @property
    def takes_words(self) -> bool:
        return self in (Rule.WORDS, Rule.ENDING)

    @property
    def label(self) -> str:
        return {
            Rule.AT_MOST: tr("At most"),
            Rule.AT_LEAST: tr("At least"),
            Rule.EXACTLY: tr("Exactly"),
            Rule.ABOUT: tr("About this long"),
            Rule.WORDS: tr("Required words"),
            Rule.ENDING: tr("Ends in"),
            Rule.EXTRACT: tr("Copied exactly from the passage"),
            Rule.KANJI: tr("Written in kanji"),
            Rule.HIRAGANA: tr("Written in hiragana"),
            Rule.KATAKANA: tr("Written in katakana"),
            Rule.ANY_ORDER: tr("Items in any order"),
            Rule.ALL_OR_NOTHING: tr("Every item must be right"),
        }[self]


LENGTH_RULES = (Rule.AT_MOST, Rule.AT_LEAST, Rule.EXACTLY, Rule.ABOUT)
CHARACTERS, WORDS, LETTERS = "字", "語", "字(句読点を除く)"


@dataclass(frozen=True)
class Condition:
    rule: Rule
    limit: int = 0
    words: tuple[str, ...] = ()
    deduction: float | None = None  # the points that breaking it costs; None marks the answer ×
    counted: str = CHARACTERS

    def __str__(self) -> str:
        """As the 条件 text spells it."""
        text = self.rule.value
        if self.rule in LENGTH_RULES:
            text = f"{self.limit}{self.counted[0]}{text}{self.counted[1:]}"
        if self.words:
            text += ":" + ",".join(map(_as_written, self.words))
        if self.deduction == self.rule.default_deduction:
            return text
        return text + ("(×)" if self.deduction is None else f"(-{self.deduction:g}点)")

    def describe(self) -> str:
        """What it asks, without what breaking it costs."""
        amount = {
            CHARACTERS: tr("{limit} characters", limit=self.limit),
            WORDS: tr("{limit} words", limit=self.limit),
            LETTERS: tr("{limit} characters, not counting punctuation", limit=self.limit),
        }[self.counted]
        words = quoted(self.words)
        return {
            Rule.AT_MOST: tr("At most {amount}", amount=amount),
            Rule.AT_LEAST: tr("At least {amount}", amount=amount),
            Rule.EXACTLY: tr("Exactly {amount}", amount=amount),
            Rule.ABOUT: tr("About {amount}", amount=amount),
            Rule.WORDS: tr("Uses {words}", words=words),
            Rule.ENDING: tr("Ends in {words}", words=words),
        }.get(self.rule, self.rule.label)


_N = rf"(?<![\d{KANJI_DIGITS}十百千])[\d{KANJI_DIGITS}十百千]{{1,5}}"
_COUNT = r" ?(?P<counted>文字|字|語(?!句)|words?)"
LENGTH = (
    rf"(?:字数(?:制限)?:? ?)?(?:(?P<low>{_N})(?:文字|字|語)? ?(?:~|-|から) ?)?(?P<limit>{_N}){_COUNT}"
    r" ?(?P<bound>以内|以下|まで|制限|以上|未満|程度|前後|ちょうど)?"
)
# 字数:20以内 and 10以上20字以内 leave out a 字.
_BARE_LENGTH = re.compile(
    rf"(?:(?<=字数)|(?<=字数:)|(?<=字数: )){_N}(?:[-~]{_N}(?![\d字文語])|(?=以[上内下]))"
    rf"|{_N}(?=以上、?{_N}文?字)"
)
_LIMIT_FIRST = re.compile(rf"(最大|上限|最低|下限|字数(?:制限)?):? ?({_N})(文字|字|語)?(?=$|[ ;、,(])")
_FLAGS = {
    Rule.EXTRACT: "(?:本文中?(?:から|より)?)?(?:抜き?出し?|ぬき出し|書き?抜き)",
    Rule.KANJI: "漢字(?:指定|のみ|で書くこと|で書く|で)?|(?:ひらがな|かな|仮名)(?:書き)?は?不可",
    Rule.HIRAGANA: "(?:ひらがな|平仮名)(?:指定|のみ|で(?!も)|(?=\\d))",
    Rule.KATAKANA: "(?:カタカナ|片仮名)(?:指定|のみ|で(?!も)|(?=\\d))",
    Rule.ANY_ORDER: "順不同可?|順序不問|順序は問わない",
    Rule.ALL_OR_NOTHING: "完答|完全解答|完全正答|全部できて|両方できて",
}
_POINTS = r"\d{1,3}(?:\.\d{1,2})?"
_PENALTY = (
    rf"(?:(?P<cross>×|✕|不正解|0点)|(?:-|減点:?)(?P<minus>{_POINTS})点?"
    rf"|(?P<off>{_POINTS})点(?:減点?|引き)|減点)"
)
_WHEN_BROKEN = "(?:(?:以外|超過|違反|ひらがな|かな書き|(?:ない|超えた)場合)は?|超えたら|なければ)"
_NO_PUNCTUATION = r"句読点(?:など|や記号)?[はをも]?(?:字数に)?(?:除く|含まない|含めない|含まず|数えない)"
IN_PROSE = {
    Rule.WORDS: "((?:「[^「」]{1,30}」[、,・と ]{0,2}){1,8})(?:という|の)?(?:.つの|.語の?)?"
    "(?:語句?|言葉|ことば|用語)?を(?:すべて|必ず|全て)?(?:使|用い)(?!わ[ずな]|ず|ない)[ぁ-ん]{0,6}",
    Rule.ENDING: "(「[^「」]{1,18}」)(?:で|の形で|という形で)(?:終わ|おわ|結)[ぁ-ん]{0,6}"
    "|(「[~.・]{1,6}[^「」~]{1,12}」)(?:の形|という形)|文末[をが](「[^「」]{1,18}」)(?:にする|とする)?"
    "|文末は(「[^「」]{1,18}」)(?![か、,・/]|または|と?「)",
}
_TOKENS: dict[str, str] = {
    "penalty": rf"[:=→]? ?[(\[]?{_WHEN_BROKEN}?{_PENALTY}[)\]]?(?![\d字語])",
    "length": LENGTH,
    "letters": rf"\(?{_NO_PUNCTUATION}\)?",
    "idle": r"文末(?:表現)?[:は]? ?(?:不問|自由|問わない)|(?<=完答)(?:のみ|で\d+点)"
    r"|句読点[をも]?含む|同意可|^(?:特に)?なし$|^-$|[ 、,;・/。()【】]|かつ"
    r"|(?:で|する|書く|答える|こと|書きなさい|答えなさい)+(?!\w)|(?<=[字語内上度])で",
    Rule.WORDS: "(?:指定語句?|使用語句|必須語句?|キーワード) ?[:=は]? ?",
    Rule.ENDING: "(?:文末(?:表現|指定)?|語尾) ?[:=は]? ?",
}
_PATTERNS = [
    (name, re.compile(pattern)) for name, pattern in (*IN_PROSE.items(), *_TOKENS.items(), *_FLAGS.items())
]
_WORD = re.compile(r"[「『\"]([^「」『』\"]{1,60})[」』\"]|([^ 、,;・/()\[\]【】「」『』\"→:]{1,60})")
_AND = re.compile("(?<=[^ぁ-ん])と(?=[^ぁ-ん])")
_BETWEEN_WORDS = re.compile("[ 、,・/]{0,4}(?:(?:と|か|または)(?=「))?")


def quoted(words: Iterable[str]) -> str:
    return "".join(f"「{word}」" for word in words)


def _as_written(word: str) -> str:
    """In quotation marks where it could be read as two words, or as another condition."""
    return f"「{word}」" if re.search(r"\W", word) or _AND.search(word) or _token_at(word, 0)[1] else word


def format_conditions(conditions: Iterable[Condition], unread: Iterable[str] = ()) -> str:
    return "; ".join([*map(str, conditions), *unread])


def parse_conditions(text: str) -> tuple[tuple[Condition, ...], tuple[str, ...]]:
    """The conditions, and the pieces of the text that were not understood."""
    text = fold(re.sub(r"[\r\n|｜]+", ";", text))
    text = _LIMIT_FIRST.sub(_limit_last, _BARE_LENGTH.sub(r"\g<0>字", text))
    found: list[Condition] = []
    unread: list[str] = []
    latest = 0  # a penalty belongs to the conditions from here on: both ends of 20~30字
    at = 0
    while at < len(text):
        name, token = _token_at(text, at)
        if token is None or (name == "penalty" and latest == len(found)):
            piece = re.split("[ ;、,]", text[at : at + 200])[0] or text[at]
            unread.append(piece)
            at, latest = at + len(piece), len(found)
            continue
        start, at = at, token.end()
        if name == "penalty":
            cost = None if token["cross"] else float(token["minus"] or token["off"] or 1)
            found[latest:] = [replace(condition, deduction=cost) for condition in found[latest:]]
        elif name == "length":
            latest = len(found)
            found += length_conditions(token)
        elif isinstance(name, Rule) and token.lastindex:  # in prose, which names its words itself
            latest = len(found)
            found.append(prose_condition(name, token))
        elif isinstance(name, Rule):
            latest = len(found)
            words: tuple[str, ...] = ()
            if name.takes_words:
                words, at = _words(text, at)
            if words or not name.takes_words:
                found.append(Condition(name, words=words, deduction=name.default_deduction))
            else:
                unread.append(text[start:at].strip())
    return tuple(dict.fromkeys(counted_as_stated(found, text))), tuple(unread)


def _limit_last(found: re.Match[str]) -> str:
    """最大20字 as 20字以内."""
    return found[2] + (found[3] or "字") + ("以上" if found[1] in ("最低", "下限") else "以内")


def _token_at(text: str, at: int) -> tuple[str, re.Match[str] | None]:
    return next(
        ((name, token) for name, pattern in _PATTERNS if (token := pattern.match(text, at))), ("", None)
    )


def prose_condition(rule: Rule, token: re.Match[str]) -> Condition:
    words = map(_without_dots, re.findall("「([^「」]+)」", token[token.lastindex or 0]))
    return Condition(rule, words=tuple(words), deduction=rule.default_deduction)


def _without_dots(word: str) -> str:
    """「〜から。」 asks for から."""
    return word.lstrip("~.・").rstrip("。.") or word


def counted_as_stated(found: list[Condition], text: str) -> list[Condition]:
    if not re.search(_NO_PUNCTUATION, text):
        return found
    return [
        replace(c, counted=LETTERS) if c.rule in LENGTH_RULES and c.counted == CHARACTERS else c
        for c in found
    ]


def length_conditions(token: re.Match[str]) -> list[Condition]:
    counted = CHARACTERS if "字" in token["counted"] else WORDS
    low, limit = arabic(token["low"] or "0"), arabic(token["limit"])
    if not (low + limit).isdecimal():
        return []
    bound = token["bound"] or ("以内" if token["low"] else "ちょうど")
    rule = {"以上": Rule.AT_LEAST, "程度": Rule.ABOUT, "前後": Rule.ABOUT, "ちょうど": Rule.EXACTLY}.get(
        bound, Rule.AT_MOST
    )
    upper = Condition(rule, max(int(limit) - (bound == "未満"), 0), counted=counted)
    return [Condition(Rule.AT_LEAST, int(low), counted=counted), upper] if token["low"] else [upper]


def _words(text: str, at: int) -> tuple[tuple[str, ...], int]:
    """The words after 指定語句: or 文末:, up to the next condition."""
    words: list[str] = []
    start = at + text.startswith("(", at)
    while word := _WORD.match(text, start):
        name, token = _token_at(text, start)
        is_next_condition = (
            token and name != "idle" and (name not in _FLAGS or len(token[0]) > 2 or text[start - 1] == " ")
        )
        if words and is_next_condition:
            break
        words += map(_without_dots, [word[1]] if word[1] else _AND.split(word[2]))
        at = word.end()
        between = _BETWEEN_WORDS.match(text, at)
        start = between.end() if between else at
    return tuple(words), at
