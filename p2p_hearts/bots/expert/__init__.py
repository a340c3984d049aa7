"""The expert: a policy network learned by self-play, and a search on top. Needs numpy."""

import os

# Threads gain nothing on matrices this small, and would crowd out the table's own work.
# numpy reads these as it is imported.
for _variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ.setdefault(_variable, "1")
