"""Where people are: inside tests, distances, LEAP, queries over time and placement."""
