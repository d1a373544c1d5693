"""Keys as answer books print them: （例）, ／, 別解, optional parts and notes in brackets."""

import re
from dataclasses import dataclass, field
from itertools import islice, pairwise, product

from marutsuke.grading.rules.choices import label
from marutsuke.grading.rules.conditions import parse_conditions
from marutsuke.grading.rules.expressions import is_expression
from marutsuke.grading.rules.kinds import ARROW, split_outside_brackets
from marutsuke.grading.rules.numbers import compare_numbers, is_number
from marutsuke.grading.rules.phrases import is_phrase
from marutsuke.grading.rules.text import JAPANESE, fold, has, tidy
from marutsuke.grading.rules.units import read_unit

_MOST_SPELLINGS = 32
_MOST_BRACKETS = 20
_LONGEST_NOTE = 200
_WIDE_SLASH = "\ue000"  # stands in for ／, which folding would make a fraction's slash
_EXAMPLE = re.compile(
    r"[(\[〔【<〈《](?:解答|正答)?例[\d①-⑨]?[)\]〕】>〉》]:?"
    r"|(?:^|(?<=[ 。]))(?:解答|正答)?例[\d①-⑨]?[:)]|^例 "
)
_OTHER_ANSWER = re.compile(
    r"[\[〔【<〈《(]別解[\d①-⑨]?[)\]〕】>〉》]:?|(?<![^ 。、,/※\ue000])別解(?:[\d①-⑨]?:)?|別解:"
)
_ANSWER_LABEL = re.compile("^(?:答え?|正解|解答)(?: ?: ?| )(?=.)")
_ONE_OF = re.compile(
    "([^。]{1,200}?)(?:など)? ?(?:(?:の?うち|から|より|の中から)[、 ]?[1一]つ|の?いずれか|のどちらか"
    "|の?(?:いずれ|どちら|どれ)で?も(?:可|正解))"
)
# A note with neither brackets nor ※: ろ過、濾過も可.
_BARE_NOTE = re.compile(r"[ 、*]{1,3}(?!.*(?:いずれ|どちら|どれ))(?=[^ 、*()※]{1,30}も(?:可|正解)。?$)")
_BRACKET = re.compile(r"[(\[〔【]([^()\[\]〔〕【】]{1,80})[)\]〕】]")
_ALLOWED = re.compile(
    r"(?:別解:?|または|もしくは|or )(.+)|(.+?)(?:など)?(?:でも|も|は| )(?:可|正解|正答|よい|良い|OK|○)"
)
_REFUSED = re.compile(
    r"(.+?)(?:のみ|だけ)?(?:では|は| )?(?:不可|不正解|誤答)|(.+?)(?:のみ|だけ)?では×|(.+?)は×"
)
_IDLE_NOTE = re.compile(r"各?\d+点|\d+字|同意可|同義可|同内容可|部分点.*|など")
_ABOUT_SCRIPT = re.compile("ひらがな|カタカナ|かな|仮名|漢字|単位|誤字|順")


@dataclass
class Notation:
    written: list[str] = field(default_factory=list)  # each alternative, with its optional parts
    spellings: list[str] = field(default_factory=list)  # every way of writing each out
    bracketed: list[str] = field(default_factory=list)  # optional parts that may be names in their own right
    refused: list[str] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)  # such as (順不同)
    remarks: list[str] = field(default_factory=list)  # notes that no rule can act on
    is_example: bool = False

    def read(self, text: str, is_list: bool = False) -> None:
        """Add one key or 別解. In a list, ／ may part the items rather than alternatives."""
        has_narrow_text = "/" in text or not has("０-９Ａ-Ｚａ-ｚ", text)
        text = fold(text.replace(_WIDE_SLASH, "").replace("／", _WIDE_SLASH if has_narrow_text else "/"))
        text = _ANSWER_LABEL.sub("", text)
        self.is_example |= _EXAMPLE.search(text) is not None
        allowed: list[str] = []
        text = text if "※" in text else _BARE_NOTE.sub("※", text)
        text, _, remark = _EXAMPLE.sub("(別解)", text).partition("※")
        key = _BRACKET.sub("", text).strip()
        if key:
            text = _BRACKET.sub(
                lambda found: "" if self._take_note(found[1], key, allowed) else found[0], text
            )
        if remark.strip() and not self._take_note(remark.rstrip("。"), key, allowed):
            self.remarks.append(remark.strip())
        for part in [*_OTHER_ANSWER.split(text), *allowed]:
            part = part.strip(" 、,:" + _WIDE_SLASH) or part.strip()
            if one_of := _ONE_OF.fullmatch(part):
                self.is_example |= "など" in part
                part = re.sub("[、,]", " / ", one_of[1].rstrip("、 "))
            elif (shorter := part.removesuffix("など").rstrip("、 ")) and not is_phrase(shorter):
                self.is_example, part = self.is_example or part.endswith("など"), shorter
            is_items = is_list and not has("、,・", part) and not ARROW.search(part)
            for alternative in [part] if is_items else _alternatives(part):
                self._add(alternative.replace(_WIDE_SLASH, "/"))

    def _take_note(self, note: str, key: str, allowed: list[str]) -> bool:
        """Act on a note about the key. False where the text is no note, but part of the key."""
        note = note.strip()
        if _IDLE_NOTE.fullmatch(note):
            return True
        if _is_same_amount(key, note):  # 3/4(0.75)
            allowed.append(note)
            return True
        conditions, unread = parse_conditions(note)
        if conditions and not unread and note != "漢字":
            self.conditions.append(note)
            return True
        ruling = len(note) <= _LONGEST_NOTE and (_REFUSED.fullmatch(note) or _ALLOWED.fullmatch(note))
        if not ruling:
            return False
        named = ruling[ruling.lastindex or 0]
        is_whole = is_phrase(named) or _item_count(key) > 1
        answers = re.findall("「([^「」]+)」", named) or ([named] if is_whole else named.split("、"))
        if _ABOUT_SCRIPT.search(named):
            self.remarks.append(note)
        elif ruling.re is _REFUSED:
            self.refused += answers
        elif all(_can_replace(key, answer) for answer in answers):
            allowed += answers
        else:
            return False
        return True

    def _add(self, text: str) -> None:
        whole = _BRACKET.fullmatch(text)
        if whole and "," not in text:
            text = whole[1].strip()
        if not text or text in self.written:
            return
        self.written.append(text)
        pieces: list[tuple[str, ...]] = []
        start = 0
        for found in islice(_BRACKET.finditer(text), _MOST_BRACKETS):
            if _is_optional(found):
                pieces += [(text[start : found.start()],), ("", *re.split(f"/(?=[{JAPANESE}])", found[1]))]
                self.bracketed.append(tidy(found[1]))
                start = found.end()
        self.spellings += [each for each in _combinations([*pieces, (text[start:],)]) if each]


def _is_same_amount(key: str, note: str) -> bool:
    key, note = (tidy(each.replace(_WIDE_SLASH, "/")) for each in (key, note))
    return is_number(key) and compare_numbers(key, note).reason.code in ("other-form", "converted")


def _can_replace(key: str, allowed: str) -> bool:
    """In 水が蒸発するから（「気化」も可）, the note allows a word and not an answer."""
    if is_phrase(key):
        return is_phrase(allowed) and len(key) < 2 * len(allowed)
    return _item_count(allowed) >= _item_count(key)


def _item_count(text: str) -> int:
    return len(split_outside_brackets(text, r"[、,](?!\d{3})|→"))


def _combinations(pieces: list[tuple[str, ...]]) -> list[str]:
    count = 1
    for options in pieces:
        count = min(count * len(options), _MOST_SPELLINGS + 1)
    shortest_and_longest = [[options[0] for options in pieces], [options[-1] for options in pieces]]
    chosen = product(*pieces) if count <= _MOST_SPELLINGS else shortest_and_longest
    return [" ".join("".join(each).split()) for each in chosen]


def _is_optional(found: re.Match[str]) -> bool:
    """ヨウ素(溶)液, 12(cm) and (the) sun, but not Ca(OH)2, (x+1)(x-2), 酸化銅(II) or 点(2,3)."""
    inside = found[1].strip()
    before, after = found.string[: found.start()], found.string[found.end() :]
    outside = before + after
    if not outside.strip(" 。.") or (
        label(inside) and (label(tidy(outside)) or _BRACKET.search(outside) or not before)
    ):
        return False
    if has(JAPANESE, inside) or (not before and re.fullmatch("[a-z] ?=", inside)):
        return True
    if not after and is_number(tidy(_BRACKET.sub("", before))) and read_unit(inside):
        return True
    if re.fullmatch("[IVX]+", inside) or is_expression(tidy(found.string)):
        return False
    if has(JAPANESE, outside):
        return bool(re.fullmatch(r"[A-Za-z][A-Za-z\d .]+|\d{3,4}", inside)) and not re.match(r"\d", after)
    return bool(re.fullmatch("[A-Za-z][A-Za-z' ]*", inside) and re.search("[a-z]{2}", outside)) and not (
        before[-1:].isalpha() and inside[0].isupper()
    )


def _alternatives(text: str) -> list[str]:
    """Split at each slash or または that parts whole answers."""
    if has("=<>≦≧", text) and "=" not in text.partition(_WIDE_SLASH)[2] and " / " not in text:
        return [text]
    for separator in (
        " [/\ue000] ",
        _WIDE_SLASH,
        "/",
        "、? ?(?:または|又は|もしくは)、?|(?<=[^ -~])(?: or | ?\\| ?(?![x-z]))",
    ):
        parts = split_outside_brackets(text, separator)
        if len(parts) < 2 or any(_is_fraction(a, b, separator) for a, b in pairwise(parts)):
            continue
        phrases = [is_phrase(_BRACKET.sub("", part) or part) for part in parts]
        if separator == "/" and any(phrases) and not all(part.endswith(("。", ".")) for part in parts[:-1]):
            continue  # He/She is a student.
        if any(phrases):
            if "または" not in separator and _are_whole_phrases(parts, phrases):
                return parts
            continue
        if len(set(map(_item_count, parts))) > 1:
            return _lists_with_alternatives(text, separator)
        return parts
    return [text]


def _are_whole_phrases(parts: list[str], phrases: list[bool]) -> bool:
    """Not 光／日光が当たるから, where the slash swaps one word."""
    if all(part.endswith(("。", ".", "?", "!")) for part in parts[:-1]):
        return True
    if parts[-1].endswith(("。", ".")):
        return all(phrases) and len({part.rstrip("。.")[-1:] for part in parts}) == 1
    lengths = [len(part) for part in parts]
    return all(phrases) or max(lengths) <= 2 * min(lengths) + 1


def _lists_with_alternatives(text: str, separator: str) -> list[str]:
    """酸素／O2、水素 as two lists."""
    pieces = re.split("([、,→])", text)
    return _combinations([tuple(split_outside_brackets(piece, separator)) or ("",) for piece in pieces])


def _is_fraction(left: str, right: str, separator: str) -> bool:
    """Whether the slash belongs to a fraction, a unit, algebra or a name such as TCP/IP."""
    joined = tidy(f"{left}/{right}")
    if "または" in separator:
        return False
    if read_unit(joined) or (
        is_number(joined) and not (left.isdecimal() and separator.startswith(" ") and "." in right)
    ):
        return True
    if separator != "/" and (separator.startswith(" ") or "/" in left + right or "=" in left):
        return False
    if is_number(tidy(left)) and is_number(tidy(right)):
        return left[-1].isdigit() and right[0].isdigit() and "." not in left + right
    if separator != "/" and (has("A-Z", joined) or not has(r"\d(√π", joined)):
        return False
    ends = left[-1] + right[0]
    are_words = re.search("[a-z]{3}$", left) and re.match("[A-Za-z][a-z']", right)
    is_rate = read_unit(tidy(right)) and has(r"\d", left)
    return bool(is_rate) or (not has(JAPANESE + "ー", ends) and not are_words)
