"""Encounters with the robot, their signals and their verdicts."""
