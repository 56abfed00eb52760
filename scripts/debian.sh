#!/usr/bin/env bash
# Proves that ./dev run, test and package work on a Debian that has nothing installed. `./dev debian` runs it as root.
#
# usage: debian.sh 12|13 [--fresh] [COMMAND...]
#
# The system is a debootstrap folder, which is kept with its packages, its build and its compiler cache. --fresh deletes
# it first. A COMMAND runs in place of the proof, in the system's copy of the sources.
set -euo pipefail

case ${1:-} in
12) suite=bookworm ;;
13) suite=trixie ;;
*)
    echo "usage: ./dev debian 12|13 [--fresh] [COMMAND...]" >&2
    exit 2
    ;;
esac
sources=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
system=$(realpath --canonicalize-missing "${CLWB_ROOTS:-/var/cache/clworkbench}/debian-$1")
shift

mkdir -p "$(dirname "$system")"
exec {lock}>"$system.lock"
flock --nonblock "$lock" || { echo "Another ./dev debian is using $system." >&2; exit 1; }

if [[ ${1:-} == --fresh ]]; then
    shift
    rm -rf --one-file-system "$system"
fi
(($#)) || set -- scripts/first_use.sh

# Mounts and processes that the command makes end with it, however it ends.
isolated() { unshare --mount --pid --fork --kill-child --mount-proc "$@"; }

# The copy of the sources is made after debootstrap, so a system without it is one whose installation was interrupted.
if [[ ! -d $system/src ]]; then
    # shellcheck disable=SC2016 # apt expands this
    mirror=${CLWB_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
    rm -rf --one-file-system "$system"
    isolated debootstrap --variant=minbase "$suite" "$system" "${mirror:-http://deb.debian.org/debian}"
    echo force-unsafe-io >"$system/etc/dpkg/dpkg.cfg.d/unsafe-io" # a system that can be made again needs no fsync
fi
cp --dereference /etc/hosts /etc/resolv.conf "$system/etc/"
apt-config dump Acquire::http Acquire::https >"$system/etc/apt/apt.conf.d/proxy"
# Files are compared by their contents, so that a call from another clone rebuilds only what differs.
rsync --recursive --links --perms --checksum --delete --exclude=/build --exclude=/.git "$sources/" "$system/src"

# shellcheck disable=SC2016 # the inner shell expands these
isolated bash -ec '
    mount -t proc proc "$0/proc"
    mount --rbind /dev "$0/dev"
    mount --rbind /sys "$0/sys"
    chroot "$0" env --ignore-environment --chdir=/src HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin:/sbin:/bin "$@"
    exit # after the command, so that this shell stays to reap the runners that tests orphan
' "$system" "$@"
