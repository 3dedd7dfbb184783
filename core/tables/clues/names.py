"""What a column's name hints at, in several languages. A hint counts only where the values allow it."""

import re
from functools import cache

from ..levels import plain
from ..tidy import name_words

_WORDS = {
    # What a table is collected to explain.
    "outcome": """y, outcome, response, result, label, dependent, sales, revenue, turnover, churn,
        churned, attrition, left, exited, quit job, cancelled, canceled, converted, conversion,
        conversions, purchased, bought, default, defaulted, fraud, survived, died, death, deaths, killed,
        readmitted, renewed, passed, defect, defects, yield, harvest, demand, umsatz, absatz, erlös,
        ergebnis, ertrag, ernte, nachfrage, kündigung, gekündigt, abwanderung, fluktuation, ausschuss,
        ventes, chiffre d affaires, ca, résultat, rendement, demande, ventas, resultado, demanda,
        abandono, vendas, receita, vendite, fatturato, omzet, sprzedaż, выручка, продажи, 売上, 売り上げ,
        販売額, 解約, 退職, 離職, 需要, 不良, 収量, 死亡, 销售额, 销量, 流失, 매출, 이탈""",
    # What is often the outcome, and often not.
    "measure": """target, profit, score, quality, rating, satisfaction, units, sold, orders, rentals,
        bookings, strength, gain, mpg, miles per gallon, salary, wage, pay, earnings, amount, gewinn,
        menge, punkte, qualität, festigkeit, gehalt, betrag, bénéfice, quantité, salaire, montant,
        beneficio, salario, importe, lucro, 利益, 販売数, 数量, 点数, 得点, 品質, 強度, 満足度, 給与,
        金額, 利润, 이익""",
    # What somebody sets.
    "lever": """x, price, discount, ads, advertising, spend, budget, promo, promotion, dose, treatment,
        trt, treated, staff, reps, tax, preis, rabatt, werbung, prix, remise, publicité, precio,
        descuento, publicidad, preço, prezzo, 単価, 価格, 値引, 割引, 広告, 价格, 单价, 广告, 가격, 단가,
        광고""",
    # What is worked out by taking one amount from another, or dividing it.
    "remainder": """profit, margin, net, balance, per, rate, ratio, share, average, avg, gewinn, marge,
        netto, saldo, quote, pro, bénéfice, taux, beneficio, margen, lucro, 利益, 粗利, 率, 利润, 이익""",
    # What is sold, and what is left of it after the costs.
    "sold": """sales, revenue, turnover, units, sold, umsatz, absatz, erlös, ventes, chiffre d affaires,
        ventas, vendas, vendite, fatturato, omzet, 売上, 販売数, 销售额, 销量, 매출""",
    "profit": """profit, gross profit, net profit, operating profit, gewinn, bénéfice, beneficio, lucro,
        utile, winst, 利益, 粗利, 利润, 이익""",
    "total": """total, sum, gesamt, summe, totale, 合計, 総, 总, 合计, 합계""",
    "unit": """subject, participant, patient, respondent, customer, client, user, person, employee,
        student, shop, store, branch, site, machine, station, school, filiale, kunde, proband, magasin,
        tienda, loja, 店舗, 顧客, 被験者, 门店, 매장""",
    "age": """age, alter, edad, idade, età, leeftijd, wiek, возраст, 年齢, 年龄, 나이, 연령""",
    "birth": """birth, birthday, birthdate, born, dob, geburtsdatum, geburtsjahr, naissance, nacimiento,
        生年, 出生""",
    "trait": """sex, gender, male, female, race, ethnicity, nationality, hispanic, senior citizen,
        geschlecht, sexe, sexo, género, sesso, geslacht, płeć, пол, 性別, 性别, 성별""",
    "calendar": """holiday, holidays, weekend, weekday, day of week, season, feiertag, ferien, wochentag,
        wochenende, saison, jahreszeit, férié, festivo, feriado, 祝日, 休日, 曜日, 季節, 节假日, 공휴일,
        요일""",
    "weather": """weather, rain, rainfall, precipitation, snow, snowfall, wind, windspeed, sunshine,
        humidity, wetter, regen, niederschlag, schnee, luftfeuchtigkeit, sonnenstunden, météo, pluie,
        lluvia, clima, chuva, pioggia, 天気, 天候, 気温, 降水, 雨量, 風速, 湿度, 天气, 气温, 날씨, 기온,
        강수""",
    "temperature": """temperature, temp, temperatur, temperatura, aussentemperatur, температура, 温度""",
    # Words that leave the meaning of a name as it is.
    "qualifier": """is, of, in, at, the, max, min, maximum, minimum, mean, avg, average, high, low,
        daily, outside, outdoor, ambient, air, relative, public, school, bank, flag, speed, c, f, mm,
        years, yrs, group, band, customer, employee, patient, respondent, jour, jahre, id, no, nr,
        number, code""",
}


@cache
def _pattern(hint: str) -> re.Pattern[str]:
    words = sorted(map(plain, _WORDS[hint].split(",")), key=len, reverse=True)
    # Chinese, Japanese and Korean names have no spaces between their words.
    return re.compile("|".join(word if word[0] >= "\u3000" else rf"\b{word}\b" for word in words))


def _bare(name: object) -> str:
    """The words of a name, without a unit in brackets."""
    return plain(name_words(re.sub(r"[(\[（].*", "", str(name)) or name))


def mentions(name: object, hint: str) -> bool:
    return bool(_pattern(hint).search(_bare(name)))


def means(name: object, hint: str) -> bool:
    """Whether the name says this and no more: "Max temperature" does, and "Oven temperature" does not."""
    rest = _pattern("qualifier").sub("", _pattern(hint).sub("", _bare(name)))
    return mentions(name, hint) and not re.search("[a-z]", rest)
