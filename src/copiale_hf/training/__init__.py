"""One trainer for the three models, and its recipes."""
