"""A tree in, findings out. Nothing here knows of Django, forges or the network."""
