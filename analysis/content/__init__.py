"""What the pictures show, as a pretrained network sees it."""
