"""The nodes: they only convert, schedule and publish."""
