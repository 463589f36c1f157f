"""Other people's code: users' own classes, payoff arrays and PettingZoo."""
