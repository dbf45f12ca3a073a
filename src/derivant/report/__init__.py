"""Reports for terminals, programs, browsers and LaTeX."""
