"""Run the benchmarks that need no Nav2, or those named, each in a process of its own."""

import subprocess
import sys

TOPICS = [
    'social_map_speed',
    'nodes',
    'human_ratings',
    'zone_motion',
    'groups',
    'monitor',
    'learner',
    'paper_learner',
    'encounters',
    'encounter_speed',
    'tracking',
    'files',
]

failed = [
    topic
    for topic in sys.argv[1:] or TOPICS
    if subprocess.run([sys.executable, '-m', f'benchmarks.{topic}']).returncode
]
sys.exit(f'Failed: {", ".join(failed)}' if failed else 0)
