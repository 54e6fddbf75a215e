"""One module for each use case. Services own the transactions, and keep git and HTTP out of them."""
