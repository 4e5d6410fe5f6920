"""The gaze as it is, without a comparison: means, ROIs against chance and each other, paths and time."""
