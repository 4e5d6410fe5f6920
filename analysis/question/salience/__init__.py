"""What a map says of each fixation. It lies here, below the methods, since a comparison can hold it equal."""
