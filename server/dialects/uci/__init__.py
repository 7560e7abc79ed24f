"""The front ends of UCI and of its relatives UGI, USI and UCCI."""
