"""Benchmarks: each module prints its figures beside a peer measured in the same run."""

import os

os.environ['OPENBLAS_NUM_THREADS'] = os.environ['OMP_NUM_THREADS'] = '1'
