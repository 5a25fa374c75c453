"""Exercises, put together from the search in teach/, the pages of render/ and the readers of files/."""
