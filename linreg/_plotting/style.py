"""The colours and the sizes of marks that both pictures use."""

INK = "#222222"
GREY = "#707070"
ORANGE = "#d9590a"
FAINT_ORANGE = "#f0b58c"
BLUE = "#1560a8"
PALE_BLUE = "#6f9cc8"
FAINT_BLUE = "#b4cbe2"
PURPLE = "#7b3fa0"
GREEN = "#1a7a3a"
AMBER = "#8a5a00"
RED = "#b3261e"
FRAME_GREY = "#777777"

# The widths of lines, in pixels.
HEAVY = 3.5
MEDIUM = 2.5
LIGHT = 1.5
THIN = 1
HAIRLINE = 0.5

# The radii of dots.
BIG_DOT = 5.0
DOT = 3.2
SMALL_DOT = 2.2

# The sizes of fonts.
HEADLINE = 19
TITLE = 15
LABEL = 13
SMALL = 12
