"""Pictures of scenes and motions, drawn without a screen or OpenGL."""
