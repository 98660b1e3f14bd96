"""Images in; lines with symbols, plaintext and confidence out.

Importing this registers the Auto classes and the `decipher` pipeline.
"""

from .pipeline import register_pipeline

register_pipeline()
