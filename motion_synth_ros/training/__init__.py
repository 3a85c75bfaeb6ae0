"""Mocap to data sets, and the trainer. Nothing at run time imports this."""
