#!/usr/bin/env bash
# Fails if the product includes a system header outside core/platform. C++'s own headers have no ".h", so each
# <NAME.h> must belong to one of the libraries named here. <csignal> is refused too, since it declares POSIX's signals.
# The runtimes of exported programs are not part of the product, and may include what they need.
set -euo pipefail
cd "$(dirname "$0")/.."

allowed='CL/|fmt/|Qsci/|qcustomplot\.h|png\.h|csv\.h|zlib\.h|xxhash\.h|stdint\.h' # the last is in the text of generated C
found=$(grep -rnE --include='*.cpp' --include='*.h' --include='*.hpp' '^\s*#\s*include\s*<([^>]*\.h|csignal)>' api app core ui |
    grep -vE "^core/platform/|^core/export/runtime/|<($allowed)" || true)
if [[ -n $found ]]; then
    echo "$found"
    echo "POSIX and Linux headers belong in core/platform: add a function or a type there, and call that." >&2
    exit 1
fi
