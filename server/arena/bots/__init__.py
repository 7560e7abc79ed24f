"""The bots that play in the arena, and the client by which a bot joins it."""
