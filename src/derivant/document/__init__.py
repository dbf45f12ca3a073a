"""A derivation file: from YAML to parts and steps whose names have a meaning."""
