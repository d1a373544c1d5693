"""Judging an answer that holds a short key among other words. Only a flat denial is certain."""

import re
from itertools import islice

from marutsuke.grading.rules.numbers import compare_numbers, is_number
from marutsuke.grading.rules.phrases import is_phrase
from marutsuke.grading.rules.quantities import is_quantity, without_digit_grouping
from marutsuke.grading.rules.ruling import Ruling, doubt, wrong
from marutsuke.grading.rules.terms import loosely, standard
from marutsuke.grading.rules.text import HIRAGANA, KANJI, KATAKANA, arabic, has
from marutsuke.grading.rules.wrapping import CLOSING, HEDGE, unwrapped
from marutsuke.japanese import reading, words

_LONGEST_KEY = 60
_MOST_PLACES = 12
_LONGEST_UNIT = 12
_DENIAL = re.compile(
    "(?:(?:では|じゃ|で|とは)(?:な[いく]|なかった|ありません)|[とは]*(?:違|ちが)(?:う|います)|以外)"
    "(?:です|でした|と思う|と思います)?"
)
_DENIED_BEFORE = re.compile(r"(?:\bnot|n't) ?$|[非不無反未]$")
_OR = "または|もしくは|あるいは"
_LIST_END = "(?:の(?:どれ|どちら|いずれ)か|など)?(?:です)?(?:。|$)"
# A comma parts guesses only beside another bare name; in prose it parts clauses.
_GUESS_AFTER = re.compile(
    rf"や|か(?![らなも])|と(?![{HIRAGANA}、,言呼思考書名称])|、?(?:{_OR})| ?or\b"
    rf"|(?:[、,・/][^{HIRAGANA}、,・/]{{1,20}}){{1,9}}{_LIST_END}"
)
_GUESS_BEFORE = re.compile(
    # Not 燃やすと, そのほか or たしか, though a name in kana may stand before the か.
    rf"(?:(?<![うくぐすつぬぶむるこあもっん])と|(?<![ほな])(?<!たし)(?<!確)か|(?<![今ま])や|かな|なければ"
    rf"|および|及び|それとも|{_OR})[、,]?$|\bor ?$"
)
_PAUSE = re.compile(r"[。!?;&+→]|で[、,]|[、,]|(?<!\d)\.|\d\.(?!\d)")
_FILLER = re.compile("はい|うん|え[えーっ]+と|たぶん|多分|おそらく|たしか|答え|以上|yes", re.IGNORECASE)
_PARTICLE = re.compile(f"(?<![{HIRAGANA}])[はがをにでへのも]")
_NAME_BEFORE = re.compile(f"(?:^|[は、,])[^{HIRAGANA}、,]{{1,20}}[、,・/]$")
_ONE_WORD = re.compile(f"[{KANJI}]{{2}}|[{KATAKANA}ー]{{2}}|[A-Za-z]{{2}}|[-\\d./]\\d|\\d[./]")
_DOES_SOMETHING = re.compile(
    "(?:[がをはにでへと]|から).*(?:[るたす]|(?<=[^ぁ-ん]ん)だ)(?<!です)(?<!でした)(?<!である)"
)


def judge_mention(key: str, answer: str) -> Ruling | None:
    """None where the answer holds neither the key nor a short form of it."""
    if len(key) > _LONGEST_KEY:
        return None
    text = _plain(answer)
    terms = [_plain(key), *_same_amounts(key, text)]
    if _stands_among_names(terms, text):
        return doubt("guesses")
    if ruling := _in_text(terms, text):
        is_full_name = ruling.reason.code == "longer-word" and f"・{key}" in answer  # パブロ・ピカソ
        return doubt("in-sentence") if is_full_name else ruling
    if is_number(key):
        return None
    if any(len(sound) > 3 and sound in loosely(answer) for sound in map(loosely, (key, reading(key)))):
        return doubt("in-sentence")
    part = _in_text(_short_forms(key), text)
    return doubt("short-form") if part and part.reason.code == "in-sentence" and part.lean > 0 else None


def _plain(text: str) -> str:
    return re.sub('[「」『』"*]', "", arabic(without_digit_grouping(standard(text))))


def _same_amounts(key: str, text: str) -> list[str]:
    """How the text writes the key's amount: 3776m for 3776メートル."""
    found = []
    for digits in islice(re.finditer(r"-?\d[\d./]*", text), _MOST_PLACES if is_number(key) else 0):
        spans = (text[digits.start() : digits.end() + more] for more in range(_LONGEST_UNIT, -1, -1))
        amount = next(filter(is_quantity, spans), "")
        if amount and compare_numbers(key, amount).verdict == "correct":
            found.append(amount)
    return found


def _stands_among_names(terms: list[str], text: str) -> bool:
    """源義経。源頼朝。 is two guesses, where 鎌倉の将軍、源頼朝です says who he is."""
    pieces = [unwrapped(piece)[-1] for piece in _PAUSE.split(text, _MOST_PLACES) if piece.strip()]
    others = [
        piece for piece in pieces if not _FILLER.fullmatch(piece) and not any(t in piece for t in terms)
    ]
    return any(piece in terms for piece in pieces) and any(
        not is_phrase(piece) and {*_PARTICLE.findall(piece)} <= {*terms[0]} for piece in others
    )


def _short_forms(key: str) -> list[str]:
    """ザビエル for フランシスコ・ザビエル, and 奈良 for 奈良県."""
    halves = [half for word in words(key)[1:] for half in (key[: word.start], key[word.start :])]
    forms = [half for half in halves if 2 * len(half) >= len(key)] + re.split("[・=]", key)[1:][-1:]
    return [_plain(form) for form in forms if len(form) > 1]


def _in_text(terms: list[str], text: str) -> Ruling | None:
    rulings = []
    for term in filter(None, terms):
        case = re.IGNORECASE if len(term) > 3 else re.NOFLAG  # CO is not Co
        for found in islice(re.finditer(re.escape(term), text, case), _MOST_PLACES):
            rulings.append(_in_place(text[: found.start()], found[0], text[found.end() :]))
    denials = [ruling for ruling in rulings if ruling.reason.code == "negated"]
    return max(denials or rulings, key=lambda ruling: ruling.lean, default=None)


def _in_place(before: str, term: str, after: str) -> Ruling:
    if (not before and _DENIAL.fullmatch(after)) or (before.lower() == "not " and not after):
        return wrong("negated")
    if _DENIAL.match(after) or _DENIED_BEFORE.search(before[-5:]):
        return doubt("negated")
    joints = before[-1:] + term[0], term[-1] + after[:1]
    if any(map(_ONE_WORD.fullmatch, joints)) or (len(term) < 3 and has(HIRAGANA, term)):
        return doubt("other-number" if term[0].isdigit() else "longer-word")
    ends_a_list = _NAME_BEFORE.search(before[-22:]) and re.match(_LIST_END, after)
    if _GUESS_AFTER.match(after) or _GUESS_BEFORE.search(before[-6:]) or ends_a_list:
        return doubt("guesses")
    rest = re.split(r"[。!]|\.(?!\d)", after)[0]
    is_stated = not CLOSING.sub("", rest) or _DOES_SOMETHING.fullmatch(rest)
    # A space between two guesses is folded away, and √5 and 5! are not 5.
    is_joined = re.fullmatch(f"[{KANJI}{KATAKANA}ー]+|.*√", before) or (term.isdecimal() and after == "!")
    return doubt("in-sentence", likely=bool(is_stated) and not is_joined and not HEDGE.search(rest))
