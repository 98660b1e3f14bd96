"""Reading a cipher whose key is known."""
