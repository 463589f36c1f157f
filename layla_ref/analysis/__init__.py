"""What ``layla analyse`` finds out about a game, and its text."""
