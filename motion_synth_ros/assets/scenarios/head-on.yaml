# The robot drives east along a corridor 2.4 m wide. Two people come the other way.
version: 1
scene: hall
seconds: 30
robot: {radius: 0.3, route: [[1, 9.1], [14, 9.1]], speed: 0.5}
thresholds: {collisions: 0, least_clearance: 0.1, personal_space_seconds: 5}
people:
  - id: first
    start: [13, 9.2, 3.14]
    betas: random
    speed: [1.0, 1.4]
    when: {robot_near: [3, 9.2], within: 1.5}
    goals: ["go to (1.5, 9.2)", "sit on the sofa"]
  - id: second
    start: [16, 9.2, 3.14]
    betas: random
    speed: [0.8, 1.1]
    when: {robot_near: [6, 9.2], within: 1.5}
    goals: ["go to (3, 9.2)"]
