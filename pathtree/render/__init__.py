"""Text, documents, queries, pages and pictures. Everything here returns a value and never prints."""
