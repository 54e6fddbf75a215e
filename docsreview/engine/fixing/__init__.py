"""Making fixes with their consequences, and checking the result: for `--fix`, patches and pull requests alike."""
