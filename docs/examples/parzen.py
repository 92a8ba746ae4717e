"""A Parzen window beside kernel PCA, after Fig. 7 of Papadakis, Spalanzani and Laugier (2013).

Two people stand arm in arm, facing opposite ways or the same way. The first two columns learn
from the same samples. Run: python docs/examples/parzen.py parzen.png
"""

import sys

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics.pairwise import rbf_kernel

from hri_social_nav import SocialMap
from hri_social_nav.social_map import PaperSettings

UP = np.pi / 2
SCENES = {
    'facing opposite ways': np.array([[-0.35, 0, UP, 0, 0], [0.35, 0, -UP, 0, 0]]),
    'facing the same way': np.array([[-0.35, 0, UP, 0, 0], [0.35, 0, UP, 0, 0]]),
}
x, y = np.meshgrid(np.linspace(-2.5, 2.5, 100), np.linspace(-4, 4, 160))
points = np.column_stack([x.ravel(), y.ravel()])
settings = PaperSettings()

figure = Figure(figsize=(7, 6.6), constrained_layout=True)
panels = figure.subplots(2, 3, sharex=True, sharey=True)
for row, (scene, people) in zip(panels, SCENES.items(), strict=True):
    paper = SocialMap(settings).fit(people)
    parzen = rbf_kernel(points, paper.samples[:2].T, gamma=settings.gamma).mean(axis=1)
    fields = {
        'Parzen window': parzen / parzen.max(),
        "the paper's KPCA": paper.sociality(points),
        'the default KPCA': SocialMap().fit(people).sociality(points),
    }
    row[0].set_ylabel(f'{scene} (m)')
    for axes, (name, field) in zip(row, fields.items(), strict=True):
        bands = axes.contourf(x, y, field.reshape(x.shape), np.linspace(0, 1, 6), cmap='Blues')
        facing = np.cos(people[:, 2]), np.sin(people[:, 2])
        axes.quiver(*people[:, :2].T, *facing, color='orange', scale=7, width=0.02)
        axes.plot(*people[:, :2].T, 'o', color='orange')
        axes.set(title=name, aspect='equal')
figure.colorbar(bands, ax=panels, label='sociality', shrink=0.5)
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else 'parzen.png', dpi=90)
