"""The `docsreview check` command."""
