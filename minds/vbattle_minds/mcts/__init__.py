"""`mcts`: Monte Carlo tree search on the forward model."""
