"""The designs and languages that a cipher could have, given the user's options."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...ciphers import Entry
from ...errors import InputError, OptionError
from ...language import load_language
from .candidate import Candidate
from .problem import Design, Problem
from .stream import Stream

DESIGNS = ("auto", "simple", "homophonic", "fixed", "variable", "polyphonic")
SIMPLE, HOMOPHONIC, POLYPHONIC = Design("simple"), Design("homophonic"), Design("polyphonic")
VARIABLE, PAIRS, TRIPLES = Design("variable", (1, 2)), Design("fixed", (2,)), Design("fixed", (3,))
STRAY_SHARE = 0.02


def list_problems(stream: Stream, design: str, languages: Sequence[str], known: Mapping[str, Entry]) -> list[Problem]:
    problems = []
    for language in _able_to_spell(languages, stream, known):
        letters = len(load_language(language, False).alphabet) - 1
        for each in _designs(stream, design, known, could_be_simple=stream.distinct <= letters):
            problems += [Problem(stream, each, language, spaced, known) for spaced in (False, True)]
            problems += [Problem(stream, each, language, True, known, ignores_gaps=True)] * stream.has_gaps
    return sorted(problems, key=lambda each: (each.design == TRIPLES, not each.heeds_gaps, each.spaced))


def _designs(stream: Stream, design: str, known: Mapping[str, Entry], could_be_simple: bool) -> list[Design]:
    polyphones = [code for code, entry in known.items() if len({text.lower() for text in entry.readings}) > 1]
    letters = [entry.readings for entry in known.values() if entry.kind == "letter"]
    if len(set(letters)) < len(letters):
        if design == "simple":
            raise OptionError("the key gives a letter two codes, which a simple substitution does not have")
        could_be_simple = False
    is_divided = stream.division == "tokens"
    if design == "polyphonic":
        return [POLYPHONIC]
    if design in ("fixed", "variable"):
        return [HOMOPHONIC] if is_divided else [VARIABLE] if design == "variable" else [PAIRS, TRIPLES]
    if not stream.is_digits:
        undivided = [VARIABLE, PAIRS] * stream.is_mostly_numerals
        if design == "auto":
            return [HOMOPHONIC] + [SIMPLE] * could_be_simple + [POLYPHONIC] * (len(polyphones) > 1) + undivided
        return [Design(design), *undivided]
    undivided = [Design(design.replace("auto", "homophonic"))] if is_divided else [VARIABLE, PAIRS, TRIPLES]
    return undivided + [POLYPHONIC] * (design == "auto")


def _able_to_spell(languages: Sequence[str], stream: Stream, known: Mapping[str, Entry]) -> list[str]:
    """The languages whose alphabet has the letters of the cribs, and the single letters of the known key."""
    texts = {f"the crib {hint.text!r}": hint.text for hint in stream.hints if hint.is_crib}
    for code, entry in known.items():
        if len(entry.readings) == 1 and len(entry.readings[0]) == 1 and entry.readings[0].isalpha():
            texts[f"the key's code {code}"] = entry.readings[0]
    able, cause = [], ""
    for language in languages:
        model = load_language(language, False)
        for name, text in texts.items():
            if strangers := sorted({each for each in text if each.isalnum() and model.profile.fold(each) == " "}):
                whose = "any shipped language" if len(languages) > 1 else f"the language {language}"
                cause = f"{name} has characters that are not in the alphabet of {whose}: {' '.join(strangers)}"
                break
        else:
            able.append(language)
    if not able:
        raise InputError(cause)
    for hint in stream.hints:
        letters = sum(map(str.isalpha, hint.text))
        if hint.is_crib and not 0 < letters <= stream.length:
            raise OptionError(
                f"the crib {hint.text!r} " + ("is longer than the cipher" if letters else "has no letters")
            )
    return able


def name_design(candidate: Candidate) -> str:
    """The narrowest design that the key has, but for stray codes."""
    problem = candidate.problem
    if problem.design.name == "polyphonic":
        return "polyphonic"
    is_letter = (candidate.units > 0) & (candidate.units < problem.units.null)
    codes, units, counts = candidate.codes[is_letter], candidate.units[is_letter], candidate.counts[is_letter]
    strays = STRAY_SHARE * counts.sum()
    lengths = set(np.flatnonzero(np.bincount(problem.table.lengths[codes], counts) > strays))
    if lengths - {1}:
        return "fixed" if len(lengths) == 1 else "variable"
    by_first_codes = sum(counts[units == unit].max() for unit in set(units))
    return "simple" if counts.sum() - by_first_codes <= strays else "homophonic"
