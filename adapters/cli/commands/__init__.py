"""The commands of the command line, one module each. A module's `command` is what click runs."""
