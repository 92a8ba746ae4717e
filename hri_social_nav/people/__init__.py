"""People in a fixed frame: the shared types, transforms and tracking."""
