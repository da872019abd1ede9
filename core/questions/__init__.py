"""Questions that change nothing. Each is answered by the rules that would decide the command."""
