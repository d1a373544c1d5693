"""Grade Japanese short answers offline."""
