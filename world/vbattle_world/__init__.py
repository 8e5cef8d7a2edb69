"""What the engine and the minds share: geometry, dice, knowledge, orders and Mind."""
