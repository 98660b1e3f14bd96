"""Building, converting and loading datasets of text lines."""
