"""Who is with whom, judged from facing, shared motion and the past."""
