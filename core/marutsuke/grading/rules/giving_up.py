"""Answers that make no attempt: わかりません, ？"""

import re
from collections.abc import Sequence

_NOT_KNOWING = (
    "[わ分解判]か?(?:らない|らん|んない|[らん]ねー?|りま[せへ]ー?ん|らなかった)"
    "|[知し](?:りません|らない|らん)"
)
_APOLOGY = "(?:[、。,. ]?(?:すみません|すいません|ごめんなさい)[、。,. ]?)?"
_GIVING_UP = re.compile(
    rf"{_APOLOGY}(?:答え[がは]|(?:難|むずか)しくて、?)?(?:よく|全然|ぜんぜん|まったく|全く|ちょっと)?"
    rf"(?:{_NOT_KNOWING}|(?:忘|わす)れ(?:た|ました|ちゃった|ちゃいました|てしまいました)|(?:(?:覚|おぼ)え|(?:習|なら)っ)てい?(?:ない|ません)"
    rf"|(?:思|おも)い(?:[出だ]せ(?:ない|ません)|つかない|つきません)"
    rf"|不明|[無未](?:[回解]答|記入)|ワカ(?:リマセン|ラナイ))"
    rf"(?:です|でした)?{_APOLOGY}"
    r"(?:\([^ぁ-んァ-ン一-鿿]{1,8}\)|\W{0,8})"  # a face, or more punctuation
    r"|(?:i )?(?:do ?n[o']?t know|have no idea|no idea|forgot|dunno)|idk|(?:i'm |i am )?not sure",
    re.IGNORECASE,
)
_ABOUT_NOT_KNOWING = re.compile(
    f"{_NOT_KNOWING}|忘れ|わすれ|覚えて|習って|思い出せ|思いつ|不明|know|forg[eo]t|idea|sure", re.IGNORECASE
)
_ONLY_MARKS = re.compile(r"[-?!.。、,・ー~_ ]+")
_NAMES_A_MARK = re.compile(
    "^[-?!.。、,・ー~_ ]+$|^(?:-|負|陰|マイナス)|(?:符|[句読中]点|ハイフン|ピリオド|コンマ|マーク)$"
)
_LONGEST_NAME = 8


def gives_up(text: str, keys: Sequence[str]) -> bool:
    if _ONLY_MARKS.fullmatch(text):  # a dash may be the sign that was asked for
        return not any(len(key) <= _LONGEST_NAME and _NAMES_A_MARK.search(key) for key in keys)
    if not _GIVING_UP.fullmatch(text):
        return False
    # It may be the very translation that was asked for, or the gist of a key about not knowing.
    is_polite = "ません" in text or text.isascii()
    return not any(
        _ABOUT_NOT_KNOWING.search(key) and (len(key) <= len(text) + 12 or not is_polite) for key in keys
    )
