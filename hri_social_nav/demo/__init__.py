"""Both nodes as processes over real DDS, fed with a scene. The process tests build on it."""
