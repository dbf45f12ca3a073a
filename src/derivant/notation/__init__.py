"""Mathematics as text and as trees: reading one, printing the other."""
