"""How well salience and meaning maps predict gaze, between the centre and other people."""
