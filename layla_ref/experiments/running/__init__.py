"""Playing experiments: batches, workers, checkpoints and the directory of results."""
