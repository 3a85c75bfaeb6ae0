"""The SMPL body: skeleton, skinning, model files, pose prior and inverse kinematics."""
