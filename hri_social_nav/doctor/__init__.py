"""Why a running system, a bag or a parameter file shows nothing."""
