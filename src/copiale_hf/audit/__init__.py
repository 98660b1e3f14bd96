"""Checking a transcription against its ink, with no trained model."""
