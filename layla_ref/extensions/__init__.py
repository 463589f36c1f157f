"""What goes beyond the sources. None of it is part of conformance."""
