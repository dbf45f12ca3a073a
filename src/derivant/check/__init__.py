"""What chains, conditions and goals mean: from a derivation to its verdicts."""
