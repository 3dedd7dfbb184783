"""What a column's name says, in several languages. This is the only list of such words.

A word belongs here only if it has a single meaning. "Discount" may be an amount or a rate, and so says
nothing about how it adds up. A word that starts with * may end a compound, as "Preis" ends "Einkaufspreis".
"""

import re
import unicodedata
from functools import cache, lru_cache

_WORDS = {
    # What a table is collected to explain. Less of a `loss` is better, and more of a `gain` or of `sales`.
    "outcome": "y, outcome, response, dependent variable, zielgröße",
    "loss": """churn, churned, attrition, left, exited, quit job, cancelled, canceled, default, defaulted,
        fraud, died, readmitted, defect, kündigung, gekündigt, abwanderung, fluktuation, ausschuss,
        abandono, 解約, 退職, 離職, 不良, 死亡, 流失, 이탈""",
    "gain": """converted, purchased, bought, survived, renewed, passed, yield, harvest, ertrag, ernte,
        rendement, 収量""",
    "sales": """sales, revenue, turnover, takings, sold, demand, *umsatz, *absatz, *erlös, *erlöse,
        nachfrage, ventes, chiffre d affaires, ventas, demanda, vendas, receita, vendite, fatturato, omzet,
        sprzedaż, выручка, продажи, 売上, 売り上げ, 販売額, 販売数, 需要, 销售额, 销量, 매출""",
    "profit": """profit, gross profit, net profit, operating profit, *gewinn, bénéfice, beneficio, lucro,
        utile, winst, 利益, 粗利, 利润, 이익""",
    # What is often the outcome, and often not.
    "result": """target, result, score, quality, rating, satisfaction, strength, mpg, miles per gallon,
        salary, wage, pay, earnings, conversion, death, punkte, qualität, festigkeit, gehalt, salaire,
        salario, 点数, 得点, 品質, 強度, 満足度, 給与""",
    "lever": """x, price, discount, ads, advertising, spend, budget, promo, promotion, dose, treatment,
        trt, treated, staff, reps, tax, *preis, rabatt, werbung, prix, remise, publicité, precio,
        descuento, publicidad, preço, prezzo, 単価, 価格, 値引, 割引, 広告, 价格, 单价, 广告, 가격, 단가,
        광고""",
    # Amounts, beside sales and profit.
    "money": """amount, subtotal, cost, spend, spending, expense, expenditure, taxes, refund, payment,
        *betrag, *kosten, *ausgaben, montant, coût, dépenses, importe, monto, gasto, coste, importo, bedrag,
        額, 費, 额, 金额, 금액, 비용""",
    # Of those, the ones that never name an occasion, as "Payment date" does.
    "sum of money": "amount, total, balance, importe, monto, saldo, betrag, summe, montant",
    "quantity": """units, quantity, qty, *menge, *stückzahl, quantité, cantidad, quantidade,
        quantità, 数量, 個数, 수량""",
    "events": """orders, visits, visitors, sessions, clicks, impressions, pageviews, conversions, signups,
        sign ups, leads, downloads, installs, calls, tickets, bookings, rentals, trips, rides, passengers,
        transactions, shipments, arrivals, admissions, births, deaths, accidents, fatalities, defects,
        complaints, klicks, impressionen, kwh, mwh,
        besucher, besuche, bestellungen, verbrauch, commandes, visites, visiteurs, pedidos, visitas,
        来客数, 客数, 注文数, 访问量""",
    # Those among whom an experiment's events are counted.
    "audience": """visitors, users, sessions, impressions, recipients, sent, exposed, customers, participants,
        besucher, nutzer, visiteurs, usuarios, 訪問者数, ユーザー数""",
    "control": """control, none, no, placebo, baseline, holdout, untreated, original, old, current,
        standard, a, kontrolle, kontrollgruppe, keine, témoin, 対照, なし""",
    "count": "count, freq, frequency, anzahl, häufigkeit, effectif, frecuencia, 件数, 人数, 度数",
    "total": "total, sum, gesamt, *summe, totale, totaal, 合計, 総, 总, 合计, 합계",
    # What stands at a height on a given day.
    "level": """headcount, employees, staff, fte, subscribers, followers, population, inventory, on hand,
        in stock, stock level, balance, backlog, outstanding, mrr, arr, *bestand, mitarbeiter, einwohner,
        saldo, solde, existencias, 在庫, 残高, 人口, 従業員数, 库存, 余额, 재고, 잔액""",
    # What may add up or not, whatever word stands before it: "Profit margin", "Sales tax", "Order size".
    "unclear": "margin, discount, tax, size, time, level, class, band, marge, rabatt, remise, descuento",
    "new": "new, added, lost, neue, nouveaux, nuevos, 新規",
    "change": "change, difference, diff, delta, veränderung, 増減",
    # What never adds up.
    "price": """price, *preis, *preise, prix, precio, preço, prezzo, prijs, cena, цена, 単価, 価格, 价格,
    单价, 가격, 단가""",
    "reading": """pressure, humidity, speed, score, rating, satisfaction, age, expectancy, occupancy,
        utilisation, utilization, nps, latitude, longitude, *druck, auslastung, alter, 気温, 湿度, 年齢,
        点数""",
    "rate": """rate, ratio, share, percent, percentage, pct, proportion, index, growth, rank, log, ln,
        unit cost, ctr, cpc, cpm, cpa, roas, roi, aov, max, minimum, maximum, median, *quote, *anteil,
        *prozent, taux, tasa, taxa, 率, 比, 指数, 율""",
    "percent": "percent, percentage, pct, *prozent, pourcentage, porcentaje",
    "share": "share, proportion, fraction, occupancy, utilisation, utilization, *anteil, auslastung",
    "per": "per, pro, je, por, par",
    "mean": "average, avg, mean, mittelwert, durchschnitt, moyenne, promedio, 平均, 평균",
    "running": """cumulative, cumulated, cum, running, to date, ytd, mtd, kumuliert, kumulierter, cumulé,
        cumul, acumulado, 累計, 累積, 累计, 누적""",
    # What is worked out by taking one amount from another, or dividing it.
    "remainder": """profit, margin, net, balance, per, rate, ratio, share, average, avg, gewinn, marge,
        netto, saldo, quote, pro, bénéfice, taux, beneficio, margen, lucro, 利益, 粗利, 率, 利润, 이익""",
    # Columns that say in what an amount is given, and an amount that was brought into one currency.
    "currency": "currency, ccy, währung, devise, moneda, moeda, valuta, 通貨, 货币, 통화",
    "uom": "unit, uom, unit of measure, einheit, mengeneinheit, unité, unidad, 単位, 单位, 단위",
    "converted": "converted, base, home, reporting, settlement, umgerechnet, hauswährung, 換算",
    # What labels things.
    "code": """id, uid, uuid, code, sku, ean, isbn, phone, *nummer, 番号, コード""",
    "postcode": "zip, zipcode, zip code, postcode, postal code, plz, postleitzahl, code postal, 郵便番号",
    "name": "name, surname, email, e mail, *name, nom, nombre, nome, 氏名, 名前, 姓名, 이름",
    "counter": (
        "index, idx, row, rowname, rownames, rowid, obs, observation, record, case, serial, key, unnamed"
    ),
    "number": "no, nr, num, number",
    "person": """subject, participant, patient, respondent, customer, client, user, person, employee,
        student, member, kunde, kunden, proband, cliente, 顧客, 被験者""",
    "order": """order, invoice, receipt, basket, *auftrag, bestellung, bestellnummer, rechnung, commande,
        facture, pedido, factura, 注文, 伝票, 订单, 주문""",
    "place": """shop, store, branch, site, machine, station, sensor, filiale, magasin, tienda, loja,
        店舗, 门店, 매장""",
    "region": "region, country, market, channel, segment, land, gebiet, pays, país, 地域, 地区",
    "product": """category, product, item, dept, department, series, kategorie, warengruppe, produkt,
        artikel, catégorie, produit, categoría, producto, カテゴリ, 分類, 商品""",
    # A quantity that may well rise by one from row to row.
    "scale": """x, t, time, step, period, second, minute, hour, day, week, month, quarter, year, age, dose,
        size, level, temp, temperature, distance, depth, length, height, weight, speed, price, quantity,
        count, experience, sales, units""",
    # What nothing else in a table can change.
    "age": "age, alter, edad, idade, età, leeftijd, wiek, возраст, 年齢, 年龄, 나이, 연령",
    "birth": """birth, birthday, birthdate, born, dob, geburtsdatum, geburtsjahr, naissance, nacimiento,
        生年, 出生""",
    "trait": """sex, gender, male, female, race, ethnicity, nationality, hispanic, senior citizen,
        geschlecht, sexe, sexo, género, sesso, geslacht, płeć, пол, 性別, 性别, 성별""",
    "sex": """male, female, m, f, w, man, woman, men, women, männlich, weiblich, homme, femme, hombre, mujer,
        masculino, femenino, 男, 女, 男性, 女性, 남, 여""",
    "position": "latitude, longitude, lat, lon, lng, breitengrad, längengrad, 緯度, 経度",
    "calendar": """holiday, weekend, weekday, day of week, season, feiertag, ferien, wochentag,
        wochenende, saison, jahreszeit, férié, festivo, feriado, 祝日, 休日, 曜日, 季節, 节假日, 공휴일,
        요일""",
    "weather": """weather, rain, rainfall, precipitation, snow, snowfall, wind, windspeed, sunshine,
        humidity, wetter, regen, niederschlag, schnee, luftfeuchtigkeit, sonnenstunden, météo, pluie,
        lluvia, clima, chuva, pioggia, 天気, 天候, 気温, 降水, 雨量, 風速, 湿度, 天气, 气温, 날씨, 기온,
        강수""",
    "temperature": "temperature, temp, *temperatur, temperatura, температура, 温度",
    # Time.
    "date": "date, datum, fecha, datetime, timestamp, 日付, 日時, 年月",
    "period": (
        "period, time, time step, timestep, step, t, dt, ds, periode, période, "
        "zeit, temps, tiempo, 時間, 期間"
    ),
    "year": "year, yr, fy, *jahr, année, exercice, año, anno, *jaar, rok, год, *年度, 年, 年份, 연도",
    "quarter": "quarter, qtr, q, quartal, trimestre, 四半期",
    "month": "month, mon, mo, monat, mois, mes, mese, maand, 月",
    "week": "week, wk, woche, kw, kalenderwoche, semaine, semana, settimana, 週, 周",
    "day": "day, day of month, tag, jour, día, 日",
    "hour": "hour, hr, time, time of day, stunde, uhrzeit, zeit, heure, hora, 時, 時刻",
    "fiscal": "fiscal, financial, calendar, iso",
    "relative": "per, a, each, last, this, next, previous, prior",
    "duration": """duration, elapsed, length, wait, waiting, spent, taken, worked, runtime, downtime, lap,
        durée, duración, *dauer, 所要時間, 経過時間""",
    # What stands around a table in a file.
    "total row": """total, totals, grand total, subtotal, subtotals, sub total, sub-total, sous-total, sum,
        summe, gesamtsumme, zwischensumme, gesamt, insgesamt, gesamtergebnis, totaal, totale, totalt, somme,
        suma, summa, overall, all, 合計, 総計, 小計, 集計""",
    "footnote": """source, sources, note, notes, quelle, generated, exported, printed, page, end of, 出典,
    注, 資料""",
    "cover": """table of contents, contents, content, index, toc, note, notes, about, readme, read me,
        cover, metadata, meta data, dictionary, data dictionary, inhalt, inhaltsverzeichnis, sommaire,
        índice, 目次""",
    # Words that leave the meaning of a name as it is.
    "qualifier": """is, of, in, at, the, max, min, maximum, minimum, mean, avg, average, high, low,
        daily, outside, outdoor, ambient, air, relative, public, school, bank, flag, speed, c, f, mm,
        years, yrs, group, band, customer, employee, patient, respondent, jour, jahre, id, no, nr,
        number, code""",
}
# Chinese, Japanese and Korean, which start here in Unicode, have no spaces between their words.
_UNSPACED = "\u3000"


def plain(text: object) -> str:
    """Text without case, accents or punctuation: "Très_élevé" is "tres eleve"."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", str(text).casefold()))
    letters = unicodedata.normalize("NFC", letters).strip()
    return " ".join(re.sub(r"[\W_]", " ", letters).split()) or letters


@lru_cache(20_000)
def name_words(name: object) -> str:
    """A column's name as plain words: `StoreID` and `store_id` are both "store id"."""
    return plain(
        re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).replace("%", " percent ").replace("#", " no ")
    )


def words_for(*senses: str) -> list[str]:
    """As they are written, the longest first."""
    words = (word.strip() for sense in senses for word in _WORDS[sense].split(","))
    return sorted(words, key=len, reverse=True)


@cache
def pattern(*senses: str, plurals: bool = True) -> re.Pattern[str]:
    """Finds any of their words, or a plural in s, among a name's `name_words`."""

    def spelt(word: str) -> str:
        start, stem = r"\w*" if word[0] == "*" else "", plain(word)
        return (
            start + stem
            if stem[0] >= _UNSPACED
            else rf"\b{start}{stem}{'s?' if plurals and len(stem) > 3 and not start else ''}\b"
        )

    return re.compile(f"(?:{'|'.join(map(spelt, words_for(*senses)))})")


def bare_words(name: object) -> str:
    """The words of a name, without a unit in brackets."""
    return name_words(re.sub(r"[(\[（].*", "", str(name)) or name)


def mentions(name: object, *senses: str) -> bool:
    return bool(pattern(*senses).search(bare_words(name)))


def is_called(name: object, *senses: str) -> bool:
    """Whether the name is just one of these words. A "Week" is a time, and "Weeks" are a length."""
    return bool(pattern(*senses, plurals=False).fullmatch(bare_words(name)))


def ends_with(name: object, *senses: str) -> bool:
    words = bare_words(name)
    return any(found.end() == len(words) for found in pattern(*senses).finditer(words))


def head_sense(name: object, *senses: str) -> str | None:
    """That of the word which the name is about: "Sales price" and "Price of sales" are prices."""
    for words in re.split(" (?:of|de|du|des|del|di|der|for|in) ", bare_words(name)):
        found = [
            (each.end(), len(each[0]), sense) for sense in senses for each in pattern(sense).finditer(words)
        ]
        if found:
            return max(found)[2]
    return None


def means(name: object, *senses: str) -> bool:
    """Whether the name says this and no more: "Max temperature" does, and "Oven temperature" does not."""
    rest = pattern("qualifier").sub("", pattern(*senses).sub("", bare_words(name)))
    return mentions(name, *senses) and not re.search("[a-z]", rest)
