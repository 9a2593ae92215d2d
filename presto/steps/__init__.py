"""One function for each step that both a command and the workflow take. Each has its settings in `presto.settings`."""
