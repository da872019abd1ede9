"""What can happen: immutable events, the values in them, and how they are stored."""
