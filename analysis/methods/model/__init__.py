"""One mixed model of any measure or column: its effects, means, contrasts, text and R code."""
