"""The Strategy Engine: predicts the opponents and values the replies."""
