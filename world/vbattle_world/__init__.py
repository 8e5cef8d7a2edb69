"""What the engine and the minds share: geometry, dice, knowledge, views, orders and Mind."""
