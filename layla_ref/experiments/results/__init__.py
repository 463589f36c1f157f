"""What experiments gave: summaries, tables, plots and explanations."""
