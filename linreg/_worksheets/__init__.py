"""The worksheets of by_hand and chain_rule.derive, as text and as LaTeX."""
