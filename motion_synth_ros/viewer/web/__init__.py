"""The page of `motion-synth view`, on viser."""
