"""The mechanisms that rulebooks share, one to a module."""
