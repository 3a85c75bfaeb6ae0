"""People as robots perceive them: rays, enclosing shapes, costmap cells and link frames."""
