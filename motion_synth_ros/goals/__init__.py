"""From a step to its keypoints and anchor poses."""
