"""The dialects of chess and its kin: UCI, UGI, USI, UCCI and CECP."""
