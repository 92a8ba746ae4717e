"""Packaging for both colcon and pip."""

from pathlib import Path

from setuptools import find_packages, setup

NAME = 'hri_social_nav'


def shared(folder: str, pattern: str) -> tuple[str, list[str]]:
    """The files of a folder, to be installed where `ros2 launch` looks for them."""
    files = sorted(str(path) for path in Path(folder).glob(pattern) if path.is_file())
    return f'share/{NAME}/{folder}', files


setup(
    name=NAME,
    version='0.1.0',
    description='Social costmaps and encounter monitoring for Nav2 robots',
    license='Apache-2.0',
    maintainer='hri_social_nav maintainers',
    packages=find_packages(include=[NAME, f'{NAME}.*']),
    package_data={'': ['py.typed', 'bundled/*.yaml', '*.html', '*.css', '*.js']},
    data_files=[
        ('share/ament_index/resource_index/packages', [f'resource/{NAME}']),
        (f'share/{NAME}', ['package.xml']),
        shared('launch', '*.py'),
        shared('config', '*'),
        # With colcon.pkg, this puts hri-social-nav on the PATH of a sourced workspace.
        shared('resource', 'path.dsv'),
    ],
    install_requires=[
        'matplotlib>=3.5',
        'numpy>=1.21',
        'Pillow',
        'PyYAML>=5.4',
        'rosbags>=0.11.9',
        'scikit-image>=0.18',
        'scikit-learn>=0.23',
        'scipy>=1.8',
        'tqdm',
    ],
    entry_points={
        'console_scripts': [
            f'hri-social-nav = {NAME}.cli.main:main',
            f'social_costmap = {NAME}.ros.social_costmap:main',
            f'encounter_monitor = {NAME}.ros.encounter_monitor:main',
        ],
    },
)
