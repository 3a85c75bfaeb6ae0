"""Data sets: many checked motions over many scenes, made on Ray."""
