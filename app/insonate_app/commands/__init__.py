"""One module for each command. Each loads its heavy imports only when it runs."""
