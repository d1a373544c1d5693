"""Units of measure as pupils write them, and what converts to what."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from marutsuke.grading.rules.text import RAISE

# Each line: what is measured, then each unit's symbol=size=other spellings.
_TABLE = """
length m=1=メートル km=1000=キロメートル cm=1/100=センチメートル=センチ mm=1e-3=ミリメートル
length μm=1e-6=マイクロメートル nm=1e-9 海里=1852=カイリ
length² ha=10000=ヘクタール アール=100
length³ L=1e-3=l=リットル dL=1e-4=dl=デシリットル mL=1e-6=ml=ミリリットル kL=1=kl cc=1e-6
mass g=1=グラム kg=1000=キログラム mg=1e-3=ミリグラム μg=1e-6 t=1e6=トン
time s=1=秒=秒間=sec ms=1e-3 min=60=分=分間 h=3600=時間 日=86400=日間 週間=604800=週
months か月=1=ヶ月=カ月=ヵ月=ケ月=箇月 年=12=年間
force N=1=ニュートン kN=1000
pressure Pa=1=パスカル hPa=100=ヘクトパスカル kPa=1000 MPa=1e6 atm=101325=気圧
energy J=1=ジュール kJ=1000 MJ=1e6 Wh=3600 kWh=3.6e6 cal=4.184=カロリー kcal=4184=キロカロリー
power W=1=ワット kW=1000=キロワット mW=1e-3 MW=1e6
current A=1=アンペア mA=1e-3=ミリアンペア μA=1e-6
voltage V=1=ボルト mV=1e-3 kV=1000
resistance Ω=1=オーム kΩ=1000 MΩ=1e6
frequency Hz=1=ヘルツ kHz=1000 MHz=1e6 GHz=1e9
amount mol=1=モル mmol=1e-3
share %=1/100=パーセント 割=1/10 厘=1e-3 ‰=1e-3 ppm=1e-6
angle °=1=度
celsius °C=1=度C
kelvin K=1=ケルビン
yen 円=1 銭=1/100
dollar ドル=1=$
"""
_COUNTERS = re.compile(
    "[個こつ人名本枚冊台匹頭羽回倍点歳月時番位組列行段階桁票席件軒杯個面辺画代条章世次等級号種色問字語文拍期]"
    "|世紀|年代|年生|年前|年後|通り|種類|か国|カ国|ヶ国|か所|箇所|等分|光年|等星|議席|文字|段落|拍子|角形|ページ"
    "|キロ|ミリ|ユーロ|ビット|バイト|bit|[KMGT]B|dB|rad|eV|mmHg|lx|C|まい|ひき|さつ|にん|ほん|えん"
)
_SAME_COUNT = ("個 こ つ", "人 名 にん", "枚 まい", "匹 ひき", "冊 さつ", "本 ほん", "円 えん")
_POWERS = {"平方": "²", "立方": "³"}
# Quantities that also have a name of their own.
_SAME_MEASURE = {"force/length²": "pressure", "energy/time": "power"}


class Unit(NamedTuple):
    symbol: str  # the same for every spelling
    measures: str = ""  # empty for a counter, such as 個, and for an unknown unit
    size: Fraction = Fraction(1)


def _spellings() -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for line in _TABLE.strip().splitlines():
        measures, *entries = line.split()
        for entry in entries:
            symbol, size, *others = entry.split("=")
            units |= dict.fromkeys([symbol, *others], Unit(symbol, measures, Fraction(size)))
    return units


_UNITS = _spellings()


@lru_cache(maxsize=1024)
def read_unit(text: str) -> Unit | None:
    """None where the text is no unit that is known."""
    text = text.replace("毎秒毎秒", "/s²").replace("才", "歳").replace("毎時", "/h").replace("毎", "/")
    above, slash, below = text.partition("/")
    if not slash:
        return _single_unit(text)
    top, bottom = _single_unit(above), _single_unit(below)
    if not (top and bottom):
        return None
    # The キロ of 時速60キロ may be km, so it cannot be told from the key's unit.
    measures = f"{top.measures}/{bottom.measures or bottom.symbol}" if top.measures else ""
    return Unit(
        f"{top.symbol}/{bottom.symbol}", _SAME_MEASURE.get(measures, measures), top.size / bottom.size
    )


def count_alike(first: Unit, second: Unit) -> bool:
    """3つ and 3個."""
    return any({first.symbol, second.symbol} <= {*counters.split()} for counters in _SAME_COUNT)


def _single_unit(text: str) -> Unit | None:
    if text in _UNITS:
        return _UNITS[text]
    if _COUNTERS.fullmatch(text):
        return Unit(text)
    if text[:2] in _POWERS:
        text = text[2:] + _POWERS[text[:2]]
    base, power = _UNITS.get(text[:-1]), text[-1:].translate(RAISE)  # cm2 is how cm² gets typed
    if base and power in ("²", "³"):
        return Unit(base.symbol + power, base.measures + power, base.size ** (2 if power == "²" else 3))
    factors = [_UNITS.get(factor) for factor in re.split("[・·]", text.strip("()"))]
    return (
        Unit("·".join(unit.symbol for unit in factors if unit)) if len(factors) > 1 and all(factors) else None
    )
