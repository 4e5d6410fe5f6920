"""How each thing that could pass for an effect is measured, and held equal."""
