"""A labelled cloud as ground, objects and room to move."""
