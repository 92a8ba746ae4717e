"""Bags, played through the same feed as live topics."""
