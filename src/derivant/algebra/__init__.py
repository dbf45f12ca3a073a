"""The prover. Only this package can show that a step holds."""
