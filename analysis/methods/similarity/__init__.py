"""How similar a trial's gaze is to a reference's on the same picture, beyond its similarity on other pictures."""
