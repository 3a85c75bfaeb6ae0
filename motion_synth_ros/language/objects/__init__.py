"""From a phrase to the objects of a scene that it means."""
