"""What the engine and the minds share: geometry, random numbers, knowledge, views and Mind."""
