"""Finding the answer proper inside what a pupil wrote round it: 「答えは徳川家康です」."""

import re

from marutsuke.grading.rules.ruling import Ruling, doubt, wrong
from marutsuke.grading.rules.text import bare

_LONGEST = 200
_OPENING = re.compile(
    r"(?:答え?|こたえ|正解|解答|回答)(?:[は:、.,→]+|(?=[\d「]))|\(答え?\)|それは、?|[Aa]ns(?:wer)?[:.]"
    r"|(?:[Tt]he answer is|[Ii]t is|[Ii]t's)(?: |(?![a-z]))"
)
_CLOSING = re.compile(
    "(?:のこと)?(?:です|でした|だ|だった|である|であります|になる|になります|となる|となります"
    "|だ?と(?:思|おも)(?:う|います)|だ?と考え(?:る|ます)|と(?:い|言)(?:う|います)|と(?:よ|呼)(?:ぶ|びます|ばれる|ばれます|ばれている))$"
    "|のこと$"
)
_HEDGE = re.compile(
    "な[いくか]|ません|以外|違|ちが|まちが|誤|嘘|うそ|[かや、,。?/]|また|もしく|あるい|それとも"
)
_DENIAL = re.compile(
    "」?(?:(?:では|じゃ|で|とは)(?:な[いく]|なかった|ありません)|[とは]*(?:違|ちが)(?:う|います)|以外)(?:です|でした|と思う|と思います)?"
)
_BESIDE_A_GUESS = re.compile("[、,・/]|か|や|と[^いし言呼よ]|または|もしくは|あるいは| ?or")


def unwrapped(answer: str) -> list[str]:
    """The tidy answer, then what is left as each wrapping comes off."""
    layers = [answer, bare(answer)]
    if len(answer) <= _LONGEST:
        opening = _OPENING.match(layers[-1])
        layers.append(bare(layers[-1][opening.end() if opening else 0 :]))
        closed = _CLOSING.sub("", layers[-1])
        layers.append(bare(closed))
        topic, _, rest = closed.partition("は")
        if len(topic) > 1 and not _HEDGE.search(topic) and (closed != layers[-2] or topic.endswith("の")):
            layers.append(bare(rest.lstrip("、,")))
    return [layer for layer in dict.fromkeys(layers) if layer]


def judge_mention(term: str, answer: str) -> Ruling | None:
    """What to make of an answer that holds the term and more. None where it does not hold it."""
    before, found, after = bare(answer).partition(term)
    if not found or len(term) < 2:
        return None
    if before in ("", "「") and _DENIAL.fullmatch(after):
        return wrong("negated")
    if _DENIAL.match(after):
        return doubt("negated")
    if _BESIDE_A_GUESS.match(after) or re.search("(?:[、,・/かやと]|または|or ?)$", before):
        return doubt("guesses")
    is_subject = not before and after.startswith(("が", "を")) and not _HEDGE.search(after)
    return doubt("in-sentence", likely=is_subject)
