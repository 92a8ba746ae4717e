"""The nodes' pipeline run on a recording, and what is written about it."""
