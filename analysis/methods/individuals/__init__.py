"""How people differ from each other: the reliability of their scores, and correlations with their traits."""
