"""A private ROS graph in which launch files run."""

from __future__ import annotations

import os
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from ament_index_python.packages import get_package_prefix

from hri_social_nav.demo.stage import Stage


class Launcher(Stage):
    """Ends the processes that it started, with their children."""

    def __init__(self, domain: int | None = None) -> None:
        super().__init__(domain)
        self._launched: list[subprocess.Popen[bytes]] = []
        self._output = tempfile.NamedTemporaryFile('ab')  # noqa: SIM115

    def __exit__(self, *error: object) -> None:
        for process in self._launched:
            process.send_signal(signal.SIGINT)
        for process in self._launched:
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self._output.close()
        super().__exit__(*error)

    @property
    def log(self) -> str:
        """All that the launched processes have printed."""
        return Path(self._output.name).read_text(errors='replace')

    def run(self, *command: str) -> None:
        """Start a process in this graph, which ends with it."""
        self._launched.append(
            subprocess.Popen(
                command,
                env=self.environment | {'PYTHONUNBUFFERED': '1'},
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        )

    def run_node(self, package: str, executable: str, *ros_arguments: str) -> None:
        """Start a package's executable."""
        path = Path(get_package_prefix(package), 'lib', package, executable)
        self.run(str(path), '--ros-args', *ros_arguments)

    def launch(self, file: str, package: str = 'hri_social_nav', **arguments: object) -> None:
        """Run `ros2 launch`."""
        self.run('ros2', 'launch', package, file, *(f'{k}:={v}' for k, v in arguments.items()))
