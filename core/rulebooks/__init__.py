"""The rulebooks: data and a few typed hooks each. Nothing outside this package names a book."""
