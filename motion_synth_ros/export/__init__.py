"""Motions as files for other tools."""
