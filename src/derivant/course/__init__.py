"""Exercises: handouts, marks for the working, and a whole class."""
