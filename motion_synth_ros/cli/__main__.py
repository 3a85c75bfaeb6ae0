"""`python -m motion_synth_ros.cli` is `motion-synth`."""

import sys

from motion_synth_ros.cli import main

sys.exit(main())
