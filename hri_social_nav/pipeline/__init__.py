"""What the nodes compute for each frame of people; replay runs it too."""
