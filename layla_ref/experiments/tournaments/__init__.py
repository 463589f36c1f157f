"""Tournaments: every entrant plays every other, and populations evolve by the payoffs."""
