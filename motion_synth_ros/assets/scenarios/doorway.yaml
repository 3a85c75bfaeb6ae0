# The robot drives east through a door 1 m wide, which people want from both sides.
version: 1
scene: hall
seconds: 32
robot: {radius: 0.3, route: [[8, 4], [15.5, 4]], speed: 0.4}
thresholds: {collisions: 0, least_clearance: 0.1, personal_space_seconds: 6}
people:
  - id: leaving
    start: [15.5, 6, -2.5]
    betas: random
    when: {robot_near: [12, 4], within: 2}
    goals: ["go to the counter"]
  - id: entering
    start: [8.5, 6.5, -0.6]
    betas: random
    when: {robot_near: [12, 4], within: 1.6}
    goals: ["sit on a chair"]
  - id: seated
    start: [15.5, 2, 0]
    begin: sit on a chair
    betas: random
