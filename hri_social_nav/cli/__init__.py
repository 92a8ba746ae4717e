"""The hri-social-nav command, one module for each subcommand."""
