"""The nodes: they only convert, schedule and publish."""

import os

# Set before NumPy loads: BLAS threads would only fight Nav2 for cores.
os.environ['OPENBLAS_NUM_THREADS'] = os.environ['OMP_NUM_THREADS'] = '1'
