"""Finding the conditions that a question's text states."""

import re

from marutsuke.grading.rules.conditions import (
    IN_PROSE,
    LENGTH,
    Condition,
    Rule,
    counted_as_stated,
    length_conditions,
    parse_conditions,
    prose_condition,
)
from marutsuke.grading.rules.text import fold

_WORDS = r"[^。()【】\[\]〔〕]{1,60}"
_LISTED_WORDS = re.compile(
    rf"(?:指定|使用)語句[】\]〕:] ?(?P<labelled>{_WORDS})"
    rf"|語句?を(?:すべて|全て|必ず)?(?:使って|用いて)[^。]{{0,60}}。 ?[【\[〔](?P<boxed>{_WORDS}).$"
)
_STATED = {
    Rule.EXTRACT: "(?:抜|ぬ)き[出だ][しせす]|書き(?:抜|ぬ)[きけい]",
    Rule.KANJI: "漢字(?:.{1,2}文?字)?で(?!も|書かれ|表記され)|漢字に直",
    Rule.HIRAGANA: "(?:ひらがな|平仮名)(?:.{1,2}文?字)?で(?!も|書かれ|表記され)",
    Rule.KATAKANA: "(?:カタカナ|片仮名)(?:.{1,2}文?字)?で(?!も|書かれ|表記され)",
    Rule.ANY_ORDER: "順不同|順[序番]は問|(?:すべて|全て|[2-9二三四]つ)選",
    Rule.ALL_OR_NOTHING: "完答|(?:すべて|全て)選",
}


def suggest_conditions(question_text: str) -> tuple[Condition, ...]:
    """They are only offered: the teacher decides."""
    text = fold(question_text)
    unquoted = re.sub("「[^「」]{0,200}」", "「」", text)
    found = _lengths(unquoted)
    for rule, pattern in IN_PROSE.items():
        found += [prose_condition(rule, token) for token in re.finditer(pattern, text)]
    if listed := _LISTED_WORDS.search(text):
        found += parse_conditions(f"{Rule.WORDS}:{listed['labelled'] or listed['boxed']}")[0]
    found += [Condition(rule) for rule, pattern in _STATED.items() if re.search(pattern, unquoted)]
    return tuple(dict.fromkeys(counted_as_stated(found, text)))


def _lengths(text: str) -> list[Condition]:
    if re.search("(?:初め|はじめ|最初)と(?:終わり|おわり|最後)", text):
        return []
    found = []
    for token in re.finditer(LENGTH, text):
        following = text[token.end() : token.end() + 20]
        is_instruction = token["bound"] or token["low"] or re.match("で|を(?:抜|ぬ|書|答)", following)
        # In 「二十字で探し、初めの五字を書け」 only the five are written.
        if is_instruction and not re.search("(?:初め|はじめ|最初)の", following):
            found += length_conditions(token)
    return found
