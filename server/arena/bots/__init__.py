"""The bots that play in the arena: pairing them, driving them, and dialling in."""
