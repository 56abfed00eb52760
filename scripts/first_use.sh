#!/usr/bin/env bash
# What a new user does, with a check of each outcome. `./dev debian` runs it in a system that has nothing installed.
set -euo pipefail

fail() {
    echo "Failed: $1" >&2
    exit 1
}

export QT_QPA_PLATFORM=offscreen
./dev run --version
status=0
timeout 10 ./dev run || status=$?
((status == 124)) || fail "the window did not stay open, and its exit code was $status"
build/bin/clwb run kernels/vector_add.json

./dev test
[[ ! -e /usr/sbin/sshd && ! -e /run/sshd && -z $(find /etc/ssh -name 'sshd*') ]] ||
    fail "./dev test left parts of an SSH server on the system"

./dev package
apt-get install --simulate --quiet ./build/clworkbench_*.deb

echo "Passed: ./dev run, ./dev test and ./dev package work on Debian $(cat /etc/debian_version)."
