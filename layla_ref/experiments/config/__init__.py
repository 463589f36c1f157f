"""Experiments as files and as objects: what is to be played."""
