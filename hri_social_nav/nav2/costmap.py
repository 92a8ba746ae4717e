"""What a Nav2 costmap's parameters mean, with Nav2's defaults."""

from __future__ import annotations

from hri_social_nav.nav2.parameter_file import Tree
from hri_social_nav.nav2.tree import Node

SOCIAL_LAYER = 'hri_social_layer'
STATIC_LAYER = 'nav2_costmap_2d::StaticLayer'
DEFAULT_LAYERS = {
    'static_layer': STATIC_LAYER,
    'obstacle_layer': 'nav2_costmap_2d::ObstacleLayer',
    'inflation_layer': 'nav2_costmap_2d::InflationLayer',
}
SCOPES = ('global', 'local')
UPDATE_FREQUENCY = {'global': 5.0, 'local': 10.0}


def costmap_name(scope: str) -> str:
    """The node's name below the robot's namespace."""
    return f'{scope}_costmap/{scope}_costmap'


class Costmap(Node):
    """The global or the local costmap."""

    def __init__(self, tree: Tree, scope: str, namespace: str, log: list[str]) -> None:
        super().__init__(tree, costmap_name(scope), namespace, log)
        self.scope = scope

    @property
    def plugins(self) -> list[str]:
        """The names of its layers, in order."""
        return self.names('plugins', tuple(DEFAULT_LAYERS))

    @property
    def layers(self) -> list[str]:
        """Plugins and filters, which take the same kinds, and the layers inside containers."""
        outer = self.plugins + self.names('filters')
        return outer + [
            f'{name}.{each}' for name in outer for each in self.names(f'{name}.plugins')
        ]

    @property
    def rolling(self) -> bool:
        """Whether it follows the robot."""
        return self.flag('rolling_window')

    @property
    def social_layers(self) -> list[str]:
        """The layers that listen to social_costmap."""
        return [
            name
            for name in self.layers
            if name == SOCIAL_LAYER or 'social_costmap/' in self.topic(name)
        ]

    @property
    def map_layers(self) -> list[str]:
        """The static layers that bring a map."""
        social = self.social_layers
        return [
            name for name in self.layers if name not in social and 'StaticLayer' in self.kind(name)
        ]

    @property
    def reads_no_cost(self) -> bool:
        """Whether -1 in a grid means nothing. Otherwise it counts as 255, which is lethal."""
        return self.number('unknown_cost_value', 255) in (255, -1)

    @property
    def highest_cost(self) -> int:
        """The highest grid value that a planner can still drive through."""
        lethal = min(self.number('lethal_cost_threshold', 100), 100)
        return int(min(lethal, self.number('inscribed_obstacle_cost_value', 99))) - 1

    def kind(self, layer: str) -> str:
        """A layer's plugin class."""
        return str(self.get(f'{layer}.plugin', DEFAULT_LAYERS.get(layer, '')))

    def topic(self, layer: str) -> str:
        """The topic that a static layer names for itself, if any."""
        return str(self.get(f'{layer}.map_topic', ''))
