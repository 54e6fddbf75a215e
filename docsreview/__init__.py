"""Documentation quality: find what is wrong, decide in a key press, send a pull request."""
