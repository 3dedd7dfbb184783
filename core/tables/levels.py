"""The order of a column's worded values: no before yes, and a scale from low to high."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import product

from .lexicon import plain

MOST_STEPS = 30

# In each line "<" parts the steps, and "," the words for one step. Accents and case do not matter.
_NO_YES = """
no, n, false, f, 0, off < yes, y, true, t, 1, on, x
nein, n, falsch, nee, nej, nei, onwaar < ja, j, wahr, waar
non, n, faux < oui, o, vrai
no, nao, n, falso < si, sim, verdadero, verdadeiro, vero
nie, ne, нет, ні < tak, ano, taip, да, так
hayir, hayır < evet
ei < kyllä
nem < igen
tidak < ya
いいえ, なし, 無, 無し, ×, ✕, ✗ < はい, あり, 有, 有り, ○, 〇, ◯, ✓, ✔
否, 不是, 无, 没有 < 是, 有
아니오, 아니요, 무 < 예, 네, 유
fail, failed, failure < pass, passed, success
lost, loss < won, win
absent, negative < present, positive
rejected, declined, denied < approved, accepted
stayed, retained, active, current < left, churned, cancelled, canceled, quit, terminated
alive, survived < dead, died
control, untreated, placebo < treatment, treated
不合格 < 合格
継続, 在籍 < 解約, 退職
"""
_SCALES = """
none, no < very low, lowest < low, lo < medium low, below average < medium, med, mid, middle, moderate, \
average, normal < medium high, above average < high, hi < very high, highest < critical, urgent, extreme
very bad, very poor, terrible, awful < bad, poor, low < below average < fair < average, ok, okay, medium, \
neutral, satisfactory, acceptable < above average < good < very good, better < great < excellent, best \
< outstanding
strongly disagree, completely disagree, totally disagree < disagree < somewhat disagree, slightly disagree \
< neutral, undecided, neither, neither agree nor disagree < somewhat agree, slightly agree < agree \
< strongly agree, completely agree, totally agree
extremely dissatisfied < very dissatisfied, very unsatisfied, very unhappy < dissatisfied, unsatisfied, \
unhappy, not satisfied < somewhat dissatisfied < neutral, neither satisfied nor dissatisfied \
< somewhat satisfied < satisfied, happy < very satisfied, very happy < extremely satisfied
extremely unlikely < very unlikely < unlikely < somewhat unlikely < neutral, neither likely nor unlikely \
< somewhat likely < likely < very likely < extremely likely
very difficult, very hard < difficult, hard < neutral, moderate, medium < easy < very easy
much worse < worse < same, about the same, no change < better < much better
not at all, not important < slightly, a little, slightly important < somewhat, moderately, \
somewhat important, moderately important < important, quite < very, a lot, very important \
< extremely, extremely important
never, non, none, no < rarely, seldom < occasionally < sometimes < often, frequently \
< very often, usually < always
never < yearly < quarterly < monthly < weekly < daily
none < mild, minor, light < moderate < severe, major, heavy < critical, very severe
xxs < xs, extra small, very small, micro < s, small < m, medium < l, large, big \
< xl, extra large, very large < xxl < xxxl
basic < bronze < silver < gold < platinum < diamond
intern < entry, junior, beginner, novice < mid, middle, intermediate < senior, advanced < lead, expert
primary < secondary, high school, below college < some college < college, associate \
< bachelor, bachelors < master, masters < doctor, doctorate, phd
detractor < passive < promoter
sehr niedrig, sehr gering < niedrig, gering, klein < mittel < hoch, gross < sehr hoch
sehr schlecht, ungenügend < schlecht, mangelhaft < ausreichend < mittel, befriedigend < gut < sehr gut
stimme überhaupt nicht zu, stimme gar nicht zu < stimme nicht zu < stimme eher nicht zu \
< neutral, teils teils, weder noch < stimme eher zu < stimme zu < stimme voll zu, stimme voll und ganz zu
sehr unzufrieden < unzufrieden < eher unzufrieden < neutral, teils teils < eher zufrieden < zufrieden \
< sehr zufrieden
nie < selten < manchmal, gelegentlich < oft, häufig < immer
très faible, très bas < faible, bas, basse, petit < moyen, moyenne < élevé, élevée, haut, haute, fort, grand \
< très élevé, très élevée
très mauvais < mauvais < moyen, passable < bon, bien < très bon, très bien < excellent
pas du tout d'accord < pas d'accord < plutôt pas d'accord < neutre < plutôt d'accord < d'accord \
< tout à fait d'accord
très insatisfait < insatisfait < neutre < satisfait < très satisfait
jamais < rarement < parfois < souvent < toujours
muy bajo, muy baja, muito baixo < bajo, baja, baixo, baixa, basso, bassa, pequeño < medio, media, mediano \
< alto, alta, grande < muy alto, muy alta, muito alto
muy malo, péssimo < malo, ruim < regular < bueno, bom < muy bueno, muito bom < excelente, ótimo
totalmente en desacuerdo, muy en desacuerdo < en desacuerdo < neutral, ni de acuerdo ni en desacuerdo \
< de acuerdo < totalmente de acuerdo, muy de acuerdo
muy insatisfecho < insatisfecho < neutral < satisfecho < muy satisfecho
nunca < raramente, casi nunca < a veces, às vezes < a menudo, frequentemente < siempre, sempre
laag < gemiddeld, midden < hoog
とても低い, 非常に低い < 低, 低い, 小 < やや低い < 中, 普通 \
< やや高い < 高, 高い, 大 < とても高い, 非常に高い
とても悪い, 非常に悪い < 悪い < やや悪い < 普通 < やや良い < 良い < とても良い, 非常に良い
とても不満, 非常に不満, 大変不満, 非常不满意 < 不満, 不满意 < やや不満 \
< 普通, どちらでもない, どちらともいえない, 一般 < やや満足 \
 < 満足, 满意 < とても満足, 非常に満足, 大変満足, 非常满意
全くそう思わない, 非常不同意 < そう思わない, 反対, 不同意 < あまりそう思わない, やや反対 \
< どちらでもない, どちらともいえない, 中立 < ややそう思う, やや賛成 \
< そう思う, 賛成, 同意 < とてもそう思う, 非常同意
매우 낮음 < 낮음, 하 < 보통, 중간, 중 < 높음, 상 < 매우 높음
"""
_NEGATION = re.compile(r"(?:not|non|no|nicht|kein|keine|sans|sin) (.+)|[未非不](.+)")
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:[.,]\d+)?")
_RANGE = re.compile(r"\d\s*\w?\s*(?:[-–~〜]|to\b|bis\b)\s*\W?\d")
_BELOW = re.compile(r"^\s*(?:<|≤|under|below|less than|up to|unter|bis)|未満|以下|or less$", re.IGNORECASE)
_NUMBERED_STEP = re.compile(r"(?:level|grade|stage|tier|stufe|niveau|nivel|レベル) ?\d+|\d+ stars?|\d+代")


@cache
def _ladders(text: str) -> list[dict[str, int]]:
    """For each line, the step of each of its words."""
    return [
        {plain(word): step for step, words in enumerate(line.split("<")) for word in words.split(",")}
        for line in text.strip().splitlines()
    ]


def no_and_yes(values: Sequence[str]) -> tuple[str, str] | None:
    """The values that mean no and yes, if all are one of the two, in whatever case."""
    spellings = {plain(value): value for value in reversed(values)}
    if len(spellings) != 2:
        return None
    for no, yes in (spellings, reversed(spellings)):
        negated = _NEGATION.fullmatch(no)
        paired = any((pair.get(no), pair.get(yes)) == (0, 1) for pair in _ladders(_NO_YES))
        if paired or (negated and yes in negated.groups()):
            return spellings[no], spellings[yes]
    return None


def word_for_no(yes: str) -> str | None:
    """The opposite of a word for yes, in its language and case."""
    for line in _NO_YES.strip().splitlines():
        noes, yeses = (words.strip().split(", ") for words in line.split("<"))
        if plain(yes) in map(plain, yeses):
            return noes[0] if yes.islower() else noes[0].capitalize()
    return None


def scale_order(values: Sequence[str]) -> tuple[str, ...] | None:
    """The values from low to high, if they are the steps of a known scale, or bands such as "18-24"."""
    spellings = {plain(value): value for value in reversed(values)}
    if not 2 <= len(spellings) <= MOST_STEPS:
        return None
    # "1 - Poor" and "High risk" are steps too, without a number or a word that all of them share.
    shared = set.intersection(*(set(words.split()) for words in spellings))
    bare = {
        " ".join(word for word in words.split() if word not in shared and not word.isdecimal()): value
        for words, value in spellings.items()
    }
    for steps, ladder in product((spellings, bare), _ladders(_SCALES)):
        if len({ladder[words] for words in steps if words in ladder}) == len(spellings):
            return tuple(steps[words] for words in sorted(steps, key=ladder.__getitem__))
    banded = sum(bool(_RANGE.search(value)) for value in values) >= max(1, len(values) - 3)
    numbered = all(_NUMBERED_STEP.fullmatch(words) for words in spellings)
    if (banded or numbered) and all(_NUMBER.search(value) for value in values):
        starts = {_start(value): value for value in values}
        if len(starts) == len(values):
            return tuple(starts[start] for start in sorted(starts))
    return None


def _start(band: str) -> tuple[float, bool]:
    """Where a band starts. "Under 18" comes before "18-24"."""
    first = re.sub(r",(?=\d{3})", "", _NUMBER.findall(band)[0])
    return float(first.replace(",", ".")), not _BELOW.search(band)


def natural_key(value: object) -> tuple[object, ...]:
    """Sorts "Shop 2" before "Shop 10"."""
    parts = re.split(r"(\d{1,18})", str(value))
    return tuple(int(part) if position % 2 else part for position, part in enumerate(parts))
