"""The search with a policy and value network. It is imported only when a network is used."""
