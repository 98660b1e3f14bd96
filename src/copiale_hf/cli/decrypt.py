"""`copiale decrypt`: a transcription and a key to plaintext."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import OptionError
from ..files import check_outputs, write_text
from .console import emit, format_named_by, tell
lazy from ..ciphers import parse_transcription
lazy from ..reading.decrypter import load_decrypter
lazy from ..solver.decryption import as_key, as_transcription, decrypt, decrypt_by_line
lazy from ..solver.keyed import change_files, changes
lazy from ..solver.keyed.packet import reading_packet
lazy from ..solver.keyed.rendering import list_open_codes


class Method(StrEnum):
    key = "key"
    seq2seq = "seq2seq"


class Format(StrEnum):
    text = "text"
    json = "json"
    html = "html"


def command(
    file: Annotated[Path, Argument(help="A transcription, or a .jsonl file with one in each row.")],
    key: Annotated[Path | None, Option(help="A key in DECODE's form. Default: the Copiale key.")] = None,
    language: Annotated[str | None, Option(help="de, it, la, fr, es, en or a model's path. Default: auto.")] = None,
    repair: Annotated[bool, Option("--repair", help="Mend small errors of transcription, and list them.")] = False,
    method: Annotated[Method | None, Option(help="Default: key, or seq2seq with --decrypter.")] = None,
    decrypter: Annotated[str | None, Option(help="The seq2seq model's folder or Hub id.")] = None,
    trust_remote_code: Annotated[bool, Option("--trust-remote-code", help="Run the decrypter's own code.")] = False,
    symbols: Annotated[str, Option(help="auto, tokens or characters.")] = "auto",
    column: Annotated[str, Option(help="The column of a .jsonl file.")] = "transcription",
    format: Annotated[Format | None, Option(help="Default: by the ending of -o, or text.")] = None,
    open_codes: Annotated[bool, Option("--open-codes", help="List the codes that the key lacks.")] = False,
    write_changes: Annotated[Path | None, Option(help="Save --repair's changes as a table to review.")] = None,
    apply_changes: Annotated[Path | None, Option(help="Make the changes that this table accepts.")] = None,
    write_transcription: Annotated[Path | None, Option(help="Save the corrected transcription.")] = None,
    write_packet: Annotated[Path | None, Option(help="Save a reading packet for a second reader.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Default: standard output.")] = None,
) -> None:
    """Decipher a transcription with its key."""
    learned = method == Method.seq2seq or decrypter is not None
    for_key = {"--key": key, "--language": language, "--repair": repair, "--open-codes": open_codes}
    for name, given in {"--method key": method == Method.key, **for_key, "--write-packet": write_packet}.items():
        _refuse(learned and given, f"{name} contradicts {'--decrypter' if decrypter else '--method seq2seq'}")
    _refuse(trust_remote_code and not learned, "--trust-remote-code needs --decrypter")
    _refuse(write_changes and not repair, "--write-changes needs --repair")
    _refuse(apply_changes and repair, "--apply-changes contradicts --repair, which would make the rejected changes too")
    _refuse(
        write_transcription and not (repair or apply_changes), "--write-transcription needs --repair or --apply-changes"
    )
    check_outputs((output, write_changes, write_transcription, write_packet), (file, key, language, apply_changes))
    format = format or Format(format_named_by(output))

    cipher_key = as_key(key)
    transcription = as_transcription(file, cipher_key, symbols, column)
    if apply_changes:
        corrected = changes.apply_changes(transcription, change_files.load_accepted_changes(apply_changes))
        reread = parse_transcription(corrected, transcription.name, transcription.division, cipher_key.names)
        transcription = as_transcription(reread, cipher_key)
    if learned:
        result = decrypt_by_line(transcription, load_decrypter(decrypter, trust_remote_code=trust_remote_code).decrypt)
    else:
        result = decrypt(transcription, cipher_key, language, repair)

    for warning in result.warnings:
        tell(warning)
    if write_changes:
        write_text(write_changes, change_files.format_changes(result.changes))
    elif format == Format.text:
        for change in result.changes:
            tell(f"{file}: {change}")
    if write_transcription:
        write_text(write_transcription, result.corrected())
    if write_packet:
        write_text(
            write_packet, reading_packet(decrypt(transcription, cipher_key, result.language) if repair else result)
        )
    appendix = "\n" + list_open_codes(result.open_codes) if open_codes and format == Format.text else ""
    emit(result.render(format) + appendix, output)


def _refuse(condition: object, message: str) -> None:
    if condition:
        raise OptionError(message)
