"""Finding clusters in the rows of one class, and weighing the evidence for them."""
