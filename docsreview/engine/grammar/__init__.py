"""Finding the wrong real word, where its neighbours make that certain."""
