"""What one visitor may ask of the server."""

UPLOAD_MEGABYTES = 20
PAGES = 10
CIPHER_CHARACTERS, CIPHER_SYMBOLS = 300_000, 20_000
CRIB_CHARACTERS, READING_CHARACTERS = 200, 40
SEARCH_SECONDS, CONTROL_SECONDS = 60, 120
LINE_CHARACTERS = 80
REQUEST_MEGABYTES = 4
"""Of anything but an upload."""

IDLE_SECONDS = 3600
"""A visitor's work, and the scan that it is about, are deleted this long after the last action."""
INBOX_SECONDS = 600
"""Gradio's own copy of an upload has only to outlast the queue."""
VISITORS, WAITING = 200, 100
