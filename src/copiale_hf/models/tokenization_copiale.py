"""Tokenizers for cipher symbols and plaintext characters. Both are plain `TokenizersBackend`s, which need no code."""

import string
from collections.abc import Iterable

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from transformers import TokenizersBackend

BLANK, PAD, UNKNOWN, START, END = "<blank>", "<pad>", "<unk>", "<s>", "</s>"
UNREAD = "?"
"""What the plaintext models write for a symbol that has no reading."""
PLAINTEXT_CHARACTERS = string.ascii_uppercase.replace("Q", "") + string.ascii_lowercase + 'äöü").:?@{}' + " *("


def build_cipher_tokenizer(symbols: Iterable[str]) -> TokenizersBackend:
    """Symbols are names separated by white space. Id 0 is the CTC blank."""
    backend = _word_level([BLANK, PAD, UNKNOWN, *symbols])
    backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return _wrap(backend, extra_special_tokens=[BLANK])


def build_plaintext_tokenizer(characters: Iterable[str] = PLAINTEXT_CHARACTERS) -> TokenizersBackend:
    """One token a character, and an end token after the text."""
    backend = _word_level([PAD, START, END, UNKNOWN, *characters])
    backend.pre_tokenizer = pre_tokenizers.Split(Regex(r"[\s\S]"), "isolated")
    backend.post_processor = processors.TemplateProcessing(f"$A {END}", special_tokens=[(END, 2)])
    backend.decoder = decoders.Fuse()
    return _wrap(backend, bos_token=START, eos_token=END)


def tokens_in_order(tokenizer: TokenizersBackend) -> list[str]:
    """The vocabulary, by id."""
    vocabulary = tokenizer.get_vocab()
    return sorted(vocabulary, key=vocabulary.__getitem__)


def _word_level(tokens: list[str]) -> Tokenizer:
    vocabulary = {token: index for index, token in enumerate(dict.fromkeys(tokens))}
    backend = Tokenizer(models.WordLevel(vocabulary, unk_token=UNKNOWN))
    backend.normalizer = normalizers.NFC()
    return backend


def _wrap(backend: Tokenizer, **special_tokens: str | list[str]) -> TokenizersBackend:
    return TokenizersBackend(
        tokenizer_object=backend,
        pad_token=PAD,
        unk_token=UNKNOWN,
        clean_up_tokenization_spaces=False,
        model_input_names=["input_ids", "attention_mask"],
        **special_tokens,
    )
