"""A tapered evaluation with weights for each army, which `training/` fits to self-play."""
