"""How games are arranged: seeks, challenges, and the pairing of bots."""
