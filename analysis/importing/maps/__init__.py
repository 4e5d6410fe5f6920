"""Salience and meaning maps, from the files that models write."""
