"""What played each game: the builds of the players and of the rules, and the machine."""
