"""What Nav2 needs from us, without importing it."""
