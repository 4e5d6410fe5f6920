"""What all methods share: one request, one result, and the store that keeps results under their requests."""
