"""Runs the lessons' loops on validated input, and diagnoses their convergence."""
