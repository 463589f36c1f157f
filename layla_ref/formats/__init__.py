"""Files: games as .nfg and CSV, the numbers in them, and safe writes."""
