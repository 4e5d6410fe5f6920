"""One mixed model of any number a trial: its effects, means, contrasts, text and R code."""
