"""From a text file's bytes to UTF-8."""

import codecs
import re

import chardet

from ...errors import InputError
from ...words import quoted
from .remarks import Notes

# For the menu, by the names that `codecs.lookup` gives them.
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows)",
    "iso8859-2": "Central European (ISO)",
    "cp1257": "Baltic (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp874": "Thai (Windows)",
    "cp1258": "Vietnamese (Windows)",
    "gb18030": "Chinese, simplified (GBK)",
    "big5hkscs": "Chinese, traditional (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC)",
    "cp949": "Korean (Windows)",
}
# Each further candidate is one more that a few Western accents can pass for.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_DETECTED = (*_UNICODE, "cp1252", "cp1250", "cp1251", "cp932", "euc-jp", "gb18030", "big5hkscs", "cp949")
_SAMPLE_BYTES = 2**19
_WORD = re.compile(rb"[@-\xff]{3,}|[\x80-\xff]{2}")
_SURE_FROM_BYTES = 2000


def as_utf8(raw: bytes, encoding: str | None, notes: Notes) -> tuple[bytes, str]:
    """The text without a byte-order mark, and the encoding that it had."""
    plain = raw.isascii()
    name = (
        encoding
        or chardet.detect(_words(raw), include_encodings=_DETECTED, empty_input_encoding="cp1252")["encoding"]
    )
    if name is None:
        raise InputError(
            "This file is not a table that Whycast can read. Use CSV, text, xlsx, xls, ods or Parquet."
        )
    try:
        codec = codecs.lookup(name).name.removesuffix("-sig")
        codec = {"ascii": "utf-8", "big5": "big5hkscs"}.get(codec, codec)
        text = raw if codec == "utf-8" and plain else raw.decode(codec).encode()
    except (LookupError, UnicodeError):
        raise InputError(
            f"The file is not text in the encoding {quoted(name)}. Choose another encoding, or save the file "
            "again as CSV UTF-8."
        ) from None
    if not encoding and not plain:
        unicode = codec.startswith("utf")
        advice = "" if unicode else " If accents or other characters look wrong, choose another encoding."
        notes.add(
            "encoding",
            f"Read the text as {ENCODINGS.get(codec, codec.upper())}.{advice}",
            doubt=not unicode and (len(raw) < _SURE_FROM_BYTES or _may_be_western(raw, codec)),
        )
    return text.removeprefix(codecs.BOM_UTF8), codec


def _may_be_western(raw: bytes, codec: str) -> bool:
    """Western names can pass for Central European ones. That matters only where the letters then differ."""
    return codec == "cp1250" and raw.decode(codec) != raw.decode("cp1252", "replace")


def _words(raw: bytes) -> bytes:
    """The distinct words beyond ASCII. Chardet knows prose: digits and lone signs like £ mislead it."""
    first = None if raw.isascii() else re.search(rb"[\x80-\xff]", raw)
    if first is None or b"\0" in raw[:_SAMPLE_BYTES] or raw.startswith((codecs.BOM_LE, codecs.BOM_BE)):
        return raw
    start = max(first.start() - 100, 0)
    words = _WORD.findall(raw[start : start + _SAMPLE_BYTES])
    whole_words = words if len(raw) <= start + _SAMPLE_BYTES else words[:-1] or words
    return b"\n".join(word for word in dict.fromkeys(whole_words) if not word.isascii())
