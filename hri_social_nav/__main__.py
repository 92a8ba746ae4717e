"""Run the command line as `python -m hri_social_nav`."""

import sys

from hri_social_nav.cli.main import main

sys.exit(main())
