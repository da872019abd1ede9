"""How the world reaches the referee: files, stores, the command line, the server and the viewer."""
