"""Studies without an effect, written from the manual alone, so that the engine was not tuned on them."""
