"""Experiments: their files, the runner, results, statistics and plots."""
