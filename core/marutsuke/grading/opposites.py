"""Opposites that decide school answers. An encoder sees them as near synonyms, so it gets a hint."""

from collections import defaultdict

_KANJI_PAIRS = (
    "大小 高低 高安 増減 多少 上下 昇降 上落 強弱 長短 重軽 速遅 早遅 広狭 深浅 厚薄 濃薄 太細 遠近 "
    "明暗 暑寒 暖寒 暖冷 温冷 熱冷 暑涼 乾湿 東西 南北 左右 前後 先後 内外 表裏 縦横 出入 吸放 吸吐 "
    "開閉 伸縮 膨縮 拡縮 浮沈 押引 売買 貸借 勝負 勝敗 始終 生死 新古 新旧 有無 正負 陽陰 酸還 良悪 "
    "善悪 好嫌 得損 得失 易難 賛反 同異 同違 同逆 急緩 硬軟 固柔 凹凸 需供 昼夜 朝夕 夏冬 春秋 満干 "
    "海陸 雄雌 男女 公私 都村 盛衰 栄衰 富貧 攻守 喜悲 楽苦 信疑 集散 直並 動静 促抑 許禁 衆参 赤青"
)
_ENGLISH_PAIRS = (
    "more/less more/fewer most/least high/low higher/lower large/small larger/smaller bigger/smaller "
    "big/small long/short longer/shorter fast/slow faster/slower hot/cold warm/cool warmer/colder "
    "heavy/light heavier/lighter hard/soft harder/softer strong/weak stronger/weaker tight/loose "
    "tighter/looser up/down increase/decrease increases/decreases open/closed positive/negative "
    "attract/repel same/different float/sink wet/dry inside/outside before/after north/south east/west "
    "left/right top/bottom above/below first/last on/off yes/no series/parallel push/pull"
)


def _both_ways() -> dict[str, set[str]]:
    pairs = [list(pair) for pair in _KANJI_PAIRS.split()] + [
        pair.split("/") for pair in _ENGLISH_PAIRS.split()
    ]
    opposites = defaultdict(set)
    for one, other in pairs:
        opposites[one].add(other)
        opposites[other].add(one)
    return dict(opposites)


OPPOSITES = _both_ways()
