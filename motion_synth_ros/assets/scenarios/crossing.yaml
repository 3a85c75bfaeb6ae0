# The robot drives east through the hall. Two people cross its way as it comes.
version: 1
scene: hall
seconds: 26
robot: {radius: 0.3, route: [[1, 4], [11, 4]], speed: 0.5}
thresholds: {collisions: 0, least_clearance: 0.1, personal_space_seconds: 5}
people:
  - id: northbound
    start: [5, 1.2, 1.57]
    betas: random
    speed: [0.9, 1.3]
    when: {robot_near: [5, 4], within: 2.2}
    goals: ["go to (5, 7)", "go to the shelf"]
  - id: southbound
    start: [8.5, 7, -1.57]
    betas: random
    speed: [0.9, 1.3]
    when: {robot_near: [8.5, 4], within: 2.3}
    goals: ["go to the counter"]
