"""From clauses to steps, in the light of the scene's labels and of what came before."""
