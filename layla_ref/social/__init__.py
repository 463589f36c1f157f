"""The Social Behaviour Engine: gains, ordering models and SOCCER."""
