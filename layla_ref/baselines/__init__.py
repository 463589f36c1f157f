"""Other learners with the information that LAYLA has."""
