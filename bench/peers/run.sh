#!/usr/bin/env bash
# Times eigenci beside OpenBLAS, SciPy and gonum, and prints the ratios.
# Arguments go to the program: try -help. Needs a C compiler and micromamba,
# or PEERS set to a conda environment that has openblas and scipy.
set -euo pipefail
cd "$(dirname "$0")"
PEERS=${PEERS:-${XDG_CACHE_HOME:-$HOME/.cache}/eigenci/peers}
if [ ! -x "$PEERS/bin/python" ]; then
	micromamba create -q -y -p "$PEERS" -c conda-forge 'openblas>=0.3.34' 'libblas=*=*openblas' scipy >&2
fi
# Let OpenBLAS choose its best kernels for this processor.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
exec go run -tags "${TAGS:-}" . -peers "$PEERS" "$@"
