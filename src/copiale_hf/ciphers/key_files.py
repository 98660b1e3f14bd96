"""Keys in DECODE's form: a line `code|code - reading|reading` for each entry."""

import json
import re

from ..errors import InputError
from ..files import StrPath, read_text
from .entry import REPEAT, SPACE, UNREADABLE, Entry
from .key import Key
from .markup import HEADER, header_name, normalized

MAX_BYTES = 5_000_000
_TAGS = {"<NULL>": "", SPACE: " ", REPEAT: REPEAT}
_TAG_NAMES = {reading: tag for tag, reading in _TAGS.items()}
_QUOTED = r'"(?:[^"\\]|\\.)+"'
_NOTE = re.compile(
    r"(?<!\S)<\s*(?:NOTE|CLEARTEXT|PLAINTEXT)\b(?:[^<>]*>(?=[^\S\n]*$)|.*)", re.IGNORECASE | re.MULTILINE
)
# In order of preference, since `-` and `=` can be codes and readings themselves.
_ENTRIES = [
    re.compile(rf"({_QUOTED}|.+?){separator}(.*)")
    for separator in (r"\s[-–—](?:\s|$)", r"\s(?:=|->|→|:)\s", r"\t", r"(?<=\S)[-=](?=\S)")
]


def load_key(path: StrPath) -> Key:
    return parse_key(read_text(path, MAX_BYTES), str(path))


def parse_key(text: str, name: str = "<key>") -> Key:
    entries: dict[str, Entry] = {}
    defined_on: dict[str, int] = {}
    headers: dict[str, str] = {}
    may_be_title = True
    without_notes = _NOTE.sub(lambda note: "\n" * note[0].count("\n"), normalized(text))
    for number, line in enumerate(map(str.strip, without_notes.split("\n")), 1):
        if header := HEADER.match(line):
            headers.setdefault(header_name(header), " ".join(header["value"].split()))
            continue
        found = next(filter(None, (pattern.fullmatch(line) for pattern in _ENTRIES)), None)
        has_words = not found or re.search(r"[^\W\d_]{3}\W*\s+\w", found[1]) is not None
        if not line or (line[0] == "#" and has_words):
            continue
        is_title, may_be_title = may_be_title and has_words and line[0] != '"', False
        if is_title and re.search(r"[^\W\d_]{3}", line):
            continue
        place = f"{name}: line {number}"
        if not found:
            raise InputError(f"{place}: expected `code - plaintext`, found {line[:40]!r}")
        entry = Entry.of(*_readings(found[2].strip(), place))
        for code in map(_unquote, _split(found[1].strip())):
            if code in entries and _folded(entries[code]) != _folded(entry):
                raise InputError(
                    f"{place}: code {code} is given another reading on line {defined_on[code]}; "
                    f"if it has both, join them on one line with `|`"
                )
            entries[code], defined_on[code] = entry, number
    if not entries:
        raise InputError(f"{name}: no `code - plaintext` lines")
    return Key(entries, headers=headers)


def format_key(key: Key) -> str:
    """A text that `parse_key` reads back to the same readings, homophones on one line."""
    codes: dict[str, list[str]] = {}
    for code, entry in key.entries.items():
        codes.setdefault(format_readings(entry), []).append(code)
    lines = [f"#{name}: {value}" for name, value in key.headers.items()] + [""] * bool(key.headers)
    for readings, group in codes.items():
        plain = [code for code in group if re.fullmatch(r"\w[\w^.,*]*", code)]
        lines += [f"{'|'.join(plain)} - {readings}"] if plain else []
        lines += [f"{_quote(code) if len(code) > 1 else code} - {readings}" for code in group if code not in plain]
    return "\n".join(lines) + "\n"


def format_readings(entry: Entry) -> str:
    """The right-hand side of the entry's line."""
    parts = [REPEAT] if entry.kind == "repeat" else []
    for reading in entry.readings:
        is_plain = re.fullmatch(r'[^\s|"<]+(?: [^\s|"<]+)*', reading) and reading != UNREADABLE
        as_written = is_plain and not _is_ending(reading, entry.readings[0])
        parts.append(_TAG_NAMES.get(reading) or (reading if as_written else _quote(reading)))
    return "|".join(parts) or UNREADABLE


def _readings(text: str, place: str) -> list[str]:
    if not text.strip(UNREADABLE):
        return []
    readings: list[str] = []
    for part in _split(text):
        if re.fullmatch(r"<.+>", part):
            if part.upper() not in _TAGS:
                raise InputError(f"{place}: unknown tag {part}; a key's tags are {', '.join(_TAGS)}")
            readings.append(_TAGS[part.upper()])
        else:
            readings.append(readings[0][:-1] + part if readings and _is_ending(part, readings[0]) else _unquote(part))
    if REPEAT in readings[1:]:
        raise InputError(f"{place}: {REPEAT} must be the code's first reading")
    return list(dict.fromkeys(readings))


def _is_ending(reading: str, first: str) -> bool:
    """`quello|a` is quello or quella."""
    return len(reading) == 1 and reading.isalpha() and len(first) >= 4 and first.isalpha()


def _folded(entry: Entry) -> tuple[str, set[str]]:
    return entry.kind, {reading.lower() for reading in entry.readings}


def _split(text: str) -> list[str]:
    """The parts between `|`, which is itself a part if it stands alone."""
    return [part.strip() for part in re.findall(rf"\s*{_QUOTED}\s*(?=\||$)|[^|]+", text) if part.strip()] or [text]


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _unquote(text: str) -> str:
    try:
        return json.loads(text) if re.fullmatch(_QUOTED, text) else " ".join(text.split())
    except json.JSONDecodeError:
        return text
