"""What the identifier rules share: the names that docs mention, and the declarations that the code makes."""
