"""The dialects of chess and related games: UCI, UGI, USI, UCCI and CECP."""
