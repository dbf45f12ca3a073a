"""The evaluator. Only this package can confirm a counterexample."""
