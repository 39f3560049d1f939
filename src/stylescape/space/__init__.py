"""The space that the map and the search share."""
