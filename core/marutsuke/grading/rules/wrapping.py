"""Finding the answer proper inside what a pupil wrote round it: 「答えは徳川家康です」."""

import re

from marutsuke.grading.rules.text import bare

_LONGEST = 200
_OPENING = re.compile(
    r"(?:答え?|こたえ|正解|解答|回答|記号)(?:[は:、.,→]+|(?=[\d「]|[ア-ン](?![ァ-ー])))|\(答え?\)|それは、?|→"
    r"|(?:私|わたし|僕|ぼく)は、?(?=.+と(?:思|おも|考え))|選択肢"
    r"|(?:たぶん|多分|おそらく)、?|A[.:](?=[^ -~]|\d)|[Aa]ns(?:wer)?[:.]"
    r"|(?:[Tt]he answer is|[Ii]t is|[Ii]t's)(?: |(?![a-z]))"
)
CLOSING = re.compile(
    "(?:のこと)?(?:でー?す[ねよか]?|でした|でしょう|だろう|な[のん](?:だ|です)|だった|である|であります|[にと]な(?:る|ります)"
    "|だ?と(?:思|おも)(?:う|います|いました|われる|われます)|だ?と考え(?:る|ます|られる|られます)"
    "|と[い言](?:う|います)|と[い言]う(?:人物?|もの|名前|言葉|はたらき|働き|現象)(?:です)?"
    "|と[よ呼](?:ぶ|びます|ばれる|ばれます)|と[よ呼]ばれてい(?:る|ます)|が(?:正しい|正解|答え)(?:です)?"
    "|(?<![ぁ-ん])(?:だよ?|かな))$"  # なみだ and さかな are not なみ and さ
    "|のこと$"
)
_EMOJI = re.compile("[\U0001f300-\U0001faff♪♡♥]+$")
_ENCLOSED = re.compile(r"\(([^(),]+)\)|\*\*([^*]+)\*\*")
_TOPIC = re.compile(r"は[、,]?|(?<= )(?:is|was|are|were)(?: |(?![a-z]))")
HEDGE = re.compile(
    r"な[いく]|なかっ|ません|以外|違|ちが|誤|嘘|うそ|また|もしく|あるい|それとも"
    r"|\b(?:not|or)\b|n't"
)


def unwrapped(answer: str) -> list[str]:
    """The tidy answer, then what is left as each wrapping comes off."""
    layers = [answer, bare(answer)]
    if len(answer) <= _LONGEST:
        layers.append(bare(_EMOJI.sub("", layers[-1])))
        opening = _OPENING.match(layers[-1])
        layers.append(bare(layers[-1][opening.end() if opening else 0 :]))
        layers.append(bare(CLOSING.sub("", layers[-1])))
        if enclosed := _ENCLOSED.fullmatch(layers[-1]):
            layers.append(enclosed[1] or enclosed[2])
    return [layer for layer in dict.fromkeys(layers) if layer]


def predicate(answer: str) -> str | None:
    """The Y of a plain 「XはYです」. No rule reads the X, so Y alone cannot make the answer certain."""
    statement = bare(answer)
    closed = CLOSING.sub("", statement)
    found = _TOPIC.search(closed, 2) if len(answer) <= _LONGEST else None
    if not found or HEDGE.search(topic := closed[: found.start()]) or re.search("[かや、,。?/]", topic):
        return None
    is_statement = closed != statement or topic.endswith(("の", " "))
    return (unwrapped(rest)[-1] if (rest := closed[found.end() :]) and is_statement else None) or None
