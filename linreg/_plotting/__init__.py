"""The public plots, and the panels and SVG elements that they are built from."""
