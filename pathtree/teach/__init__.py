"""Explain, check and set exercises. These compute records, and render nothing."""
