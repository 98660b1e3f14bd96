"""Key search, and decoding and repair with a key. No torch."""
