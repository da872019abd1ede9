"""What the command line prints for people: boards, commits and the answers to questions."""
