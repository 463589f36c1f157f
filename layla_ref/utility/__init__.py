"""The Utility Engine: learns the agent's own payoff function."""
