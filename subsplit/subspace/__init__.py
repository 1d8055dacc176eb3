"""Kim's subspace tree, which splits the input space and not the classes."""
