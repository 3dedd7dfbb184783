"""From a text file's bytes to UTF-8."""

import codecs
import re

import chardet

from ...errors import InputError
from ...words import named, quoted
from .remarks import Notes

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
    "cp950": "Chinese, traditional (Windows)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC)",
    "cp949": "Korean (Windows)",
}
_OTHER_UNICODE = ("ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32")
_MENU_NAMES = {"ascii": "utf-8", "utf-8-sig": "utf-8", "big5": "big5hkscs", "euc_jp": "euc-jp"}


def as_utf8(raw: bytes, encoding: str | None, notes: Notes) -> tuple[bytes, str]:
    """The text without a byte-order mark, and the encoding that it had."""
    known = [*ENCODINGS, *_OTHER_UNICODE]
    name = encoding or chardet.detect(raw, include_encodings=known, max_bytes=len(raw))["encoding"]
    if name is None:
        raise InputError(
            "This file is not a table that Whycast can read. Use CSV, text, xlsx, xls, ods or Parquet."
        )
    try:
        codec = _MENU_NAMES.get(codec := codecs.lookup(name).name, codec)
        text = raw if codec == "utf-8" and raw.isascii() else raw.decode(codec).encode()
    except (LookupError, UnicodeError):
        raise InputError(
            f"The file is not text in the encoding {quoted(name)}. Choose another encoding, or save the file "
            "again as CSV UTF-8."
        ) from None
    if not encoding and not codec.startswith("utf"):
        guess = f"Read the text as {ENCODINGS.get(codec, codec)}, giving {named(some_words(raw, codec))}."
        notes.add("encoding", f"{guess} If that looks wrong, choose another encoding.", doubt=True)
    return text.removeprefix(codecs.BOM_UTF8), codec


def some_words(raw: bytes, encoding: str) -> list[str]:
    """The first few words beyond ASCII, by which a person can tell whether the encoding is right."""
    first = re.search(rb"[\x80-\xff]", raw)
    start = max(first.start() - 30, 0) if first else 0
    words = re.findall(r"[^\0-@[-`{-~]+", raw[start : start + 2**14].decode(encoding, "replace"))
    return [word[:30] for word in dict.fromkeys(words) if not word.isascii()][:4]
