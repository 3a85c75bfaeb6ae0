"""Routes over the ground: A* with clearance, smoothed into waypoints and tangents."""
