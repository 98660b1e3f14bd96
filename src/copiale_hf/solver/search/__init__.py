"""The search for an unknown key. Every score is a log10 probability of the cipher, so that any two compare."""
