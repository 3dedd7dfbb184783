"""Making small files, and seeing what was read from them."""

import io
import struct
import zipfile
from datetime import datetime

import pandas as pd
import xlsxwriter

from core.tables.reading.reader import read_table


def seen(table):
    def plain(value):
        if pd.isna(value):
            return None
        return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else value

    return {name: [plain(value) for value in column] for name, column in table.frame.items()}


def read(text, **options):
    return read_table(text.encode(), **options)


def column(cells, name="v", **options):
    table = read(f"key\t{name}\n" + "".join(f"k{n}\t{cell}\n" for n, cell in enumerate(cells)), **options)
    return seen(table)[name], table


def kinds(table):
    return {note.kind for note in table.notes}


def xlsx(sheets, corner=(0, 0), extra=None):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
            if extra:
                extra(book, sheet)
    return file.getvalue()


def xlsb(cells):
    """Excel's binary workbook, with one sheet. `cells` has numbers and texts by their row and column."""

    def record(kind, body=b""):
        def number(value):
            return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)

        return number(kind) + number(len(body)) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    texts = list({value for value in cells.values() if isinstance(value, str)})
    sheet = b"".join(
        record(0, struct.pack("<I13x", row))
        + (
            record(7, struct.pack("<I4xI", place, texts.index(value)))
            if isinstance(value, str)
            else record(5, struct.pack("<I4xd", place, value))
        )
        for (row, place), value in cells.items()
    )
    parts = {
        "_rels/.rels": '<Relationships><Relationship Id="rId1" Target="xl/workbook.bin" Type="http://schemas.'
        'openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>',
        "xl/workbook.bin": record(156, bytes(8) + wide("rId1") + wide("S")) + record(144) + record(132),
        "xl/_rels/workbook.bin.rels": '<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.bin" '
        'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>',
        "xl/sharedStrings.bin": record(159, struct.pack("<II", len(texts), len(texts)))
        + b"".join(record(19, b"\0" + wide(text)) for text in texts),
        "xl/worksheets/sheet1.bin": record(148, bytes(16)) + record(145) + sheet + record(146),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file.getvalue()


def ods(rows):
    def cell(value):
        if isinstance(value, datetime):
            return f'<table:table-cell office:value-type="date" office:date-value="{value.isoformat()}"/>'
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return "<table:table-cell" + (
            f' office:value-type="float" office:value="{value}"/>' if value else "/>"
        )

    body = "".join(f"<table:table-row>{''.join(map(cell, row or [None]))}</table:table-row>" for row in rows)
    return ods_of(body)


def ods_of(body):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet>',
        )
    return file.getvalue()
