"""The roles and directives that a book is written with."""
