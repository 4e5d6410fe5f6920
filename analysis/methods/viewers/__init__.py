"""How alike people look: matched against mismatched pictures, pairs of scanpaths, and types of viewer."""
