"""From files, samples, shapes and UCI to a Dataset."""
