"""Motions, the networks that make them, and their clean-up."""
