# Three people stand together beside the robot's way and then part; a fourth walks up and down.
version: 1
scene: hall
seconds: 32
robot: {radius: 0.3, route: [[1, 2.6], [11, 2.6]], speed: 0.4}
thresholds: {collisions: 0, least_clearance: 0.1, personal_space_seconds: 6}
people:
  - id: host
    start: [6, 5.3, -1.57]
    betas: random
    goals: ["wave, then wait for 7 seconds", "go to the counter"]
  - id: left_guest
    start: [5.3, 4.1, 0.52]
    betas: random
    when: {robot_near: [6, 2.6], within: 2.5}
    goals: ["sit on the sofa"]
  - id: right_guest
    start: [6.7, 4.1, 2.62]
    betas: random
    when: {robot_near: [6, 2.6], within: 2.5}
    goals: ["sit on the sofa"]
  - id: stroller
    start: [10.5, 4.5, 3.14]
    betas: random
    speed: [0.8, 1.1]
    loop: true
    goals: ["go to (1.5, 4.5)", "go to (10.5, 4.5)"]
