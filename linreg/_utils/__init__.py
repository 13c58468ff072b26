"""Input validation and formatting, which every other package uses."""
