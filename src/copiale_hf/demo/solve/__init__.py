"""The tab that breaks a cipher."""
