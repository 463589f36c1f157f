"""Support for computing many agents at once. Nothing here changes a result."""
