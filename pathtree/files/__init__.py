"""Data readers, the JSON model and .mat files."""
