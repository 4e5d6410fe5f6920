"""How like other gaze a trial's gaze is, beyond what other pictures give."""
