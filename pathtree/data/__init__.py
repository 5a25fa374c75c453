"""Columns, their kinds and categories: any user input becomes one encoded `Dataset`."""
