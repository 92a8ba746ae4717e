"""Print a made-up scene as tracks, to try the `groups` and `map` commands on.

python docs/examples/groups.py > scene.csv
hri-social-nav groups scene.csv
hri-social-nav map scene.csv --at 3 -o groups.png
"""

from math import cos, pi, sin

# x and y at the start, yaw, speed.
PEOPLE = {
    'talker 1': (-5.0, 3.0, 0.0, 0.0),
    'talker 2': (-3.0, 3.0, pi, 0.0),
    'back 1': (0.5, 3.0, pi, 0.0),
    'back 2': (2.5, 3.0, 0.0, 0.0),
    'circle 1': (6.0, 2.0, 0.5, 0.0),
    'circle 2': (7.5, 2.0, 2.6, 0.0),
    'circle 3': (6.75, 3.3, -pi / 2, 0.0),
    'passer-by': (10.0, 0.9, pi, 1.2),
    'walker 1': (-7.5, -1.0, 0.0, 1.2),
    'walker 2': (-7.5, -1.8, 0.0, 1.2),
    'robot': (1.5, -2.5, pi / 2, 0.5),
}

print('t,id,x,y,yaw')
for step in range(60):
    t = step / 10
    for name, (x, y, yaw, speed) in PEOPLE.items():
        print(f'{t},{name},{x + speed * t * cos(yaw):.3f},{y + speed * t * sin(yaw):.3f},{yaw:.3f}')
