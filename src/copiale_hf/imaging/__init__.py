"""Opening images, normalising a line, and cutting a page into lines. No torch."""
