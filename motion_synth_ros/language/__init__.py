"""From a sentence to steps, and from a phrase to the objects that it means."""
