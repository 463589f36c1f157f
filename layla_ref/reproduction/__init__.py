"""Repeats the experiments of both papers, with controls, and judges their claims."""
