"""Print made-up head-on encounters as tracks, to try `check` and `learn` on.

python docs/examples/encounters.py > passes.csv
hri-social-nav check passes.csv --reasons
hri-social-nav learn passes.csv -o mine.yaml
"""

import random

random.seed(1)
ROBOT_SPEED, START = 0.5, 6.0

print('encounter,t,id,x,y')
for encounter in range(1, 31):
    speed, aside = random.uniform(0.9, 1.4), random.uniform(0.6, 1.0)
    if encounter % 5 == 0:
        aside = -aside
    for step in range(60):
        t = step / 10
        gap = START - (speed + ROBOT_SPEED) * t
        y = aside * min(max((4.0 - gap) / 1.5, 0.0), 1.0) + random.gauss(0, 0.01)
        print(f'{encounter},{t},visitor,{START - speed * t:.3f},{y:.3f}')
        print(f'{encounter},{t},robot,{ROBOT_SPEED * t:.3f},0')
