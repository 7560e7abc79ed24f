"""Makes the chess evaluation's weights from self-play. See docs/games/asymmetric-chess.md."""
