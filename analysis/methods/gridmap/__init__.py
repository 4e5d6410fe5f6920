"""Decoding two groups from each image's grid of dwell times (Lee et al.)."""
