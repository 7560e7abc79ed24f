"""The efficiently updatable network (NNUE). `clients/training/armies/` trains it."""
