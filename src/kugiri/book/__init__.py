"""Rendering executed notebooks as a book, and publishing the records that it is drawn from."""
