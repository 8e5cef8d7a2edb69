"""`neat`: a warrior's mind that is a neural network, whose weights and shape evolve."""
