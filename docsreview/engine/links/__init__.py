"""Links: finding them in each format, resolving them as their readers do, and repairing them."""
