"""Games in normal form, their solutions and their reference lines."""
