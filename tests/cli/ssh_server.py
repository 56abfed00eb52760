"""A real OpenSSH server on loopback, with keys, a configuration and a home of its own.

As a program, it serves until its input closes. It prints the folder to put first on the PATH, whose ssh reads that
configuration and never the user's.
"""
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# The folder into which Debian's openssh-server is unpacked.
PACKAGE = Path(os.environ.get("CLWB_SSH_SERVER", "/"))
SSHD = PACKAGE / "usr/sbin/sshd"
# Newer versions run each connection in these programs, whose installed paths are compiled in.
HELPERS = {"SshdSessionPath": PACKAGE / "usr/lib/openssh/sshd-session", "SshdAuthPath": PACKAGE / "usr/lib/openssh/sshd-auth"}
USER = "tester"
PASSED_ON = ["OCL_ICD_VENDORS", "XDG_CACHE_HOME", "ASAN_OPTIONS", "LSAN_OPTIONS"]


class SshServer:
    """Its hosts: `lab`, `stranger`, whose key is unknown, and `locked`, which refuses the user's."""

    def __init__(self):
        self.temporary = tempfile.TemporaryDirectory(prefix="clwb-ssh-")
        self.folder = folder = Path(self.temporary.name)
        self.home, self.login, self.bin = folder / "远程 home", folder / "login.sh", folder / "bin"
        self.bin.mkdir()
        self.reset()
        for key in ("host", "user", "other"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        (folder / "banner").write_text("Authorised use only.\n")
        (folder / "known").write_text(f"lab {(folder / 'host.pub').read_text()}")
        (folder / "session.sh").write_text(
            f"export HOME={shlex.quote(str(self.home))} PATH=/usr/bin:/bin\n"
            + "".join(f"export {name}={shlex.quote(os.environ[name])}\n" for name in PASSED_ON if name in os.environ)
            + f'. {self.login}\neval "$SSH_ORIGINAL_COMMAND"\n')
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\nStrictModes no\n"
            f"PidFile none\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nBanner {folder}/banner\n"
            f"ForceCommand exec sh {folder}/session.sh\n"
            + "".join(f'{option} "{path}"\n' for option, path in HELPERS.items() if path.exists()))
        (folder / "config").write_text(
            f"Host stranger\n HostKeyAlias stranger\nHost locked\n IdentityFile {folder}/other\n"
            f"Host * !locked\n IdentityFile {folder}/user\n"
            f"Host *\n HostName 127.0.0.1\n Port {port}\n User {USER}\n HostKeyAlias lab\n IdentitiesOnly yes\n"
            f" IdentityAgent none\n UserKnownHostsFile {folder}/known\n GlobalKnownHostsFile /dev/null\n")
        (self.bin / "ssh").write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {folder}/config "$@"\n')
        (self.bin / "ssh").chmod(0o755)
        self.process = subprocess.Popen([SSHD, "-D", "-f", folder / "sshd_config", "-E", folder / "log"], stdin=subprocess.DEVNULL,
                                        env=os.environ | self.private_account())
        deadline = time.monotonic() + 20
        while not ((folder / "log").exists() and "listening" in (folder / "log").read_text()):
            assert time.monotonic() < deadline and self.process.poll() is None, (folder / "log").read_text()
            time.sleep(0.01)

    def private_account(self):
        """The environment in which sshd believes that it runs as USER, an ordinary user who exists for it alone.

        As root it would need a system user and /run/sshd, which only installing it makes. Its real rights stay the caller's.
        """
        uid, gid = os.getuid() or 1000, os.getgid() or 1000
        (self.folder / "passwd").write_text(f"{USER}:x:{uid}:{gid}::{self.folder}:/bin/sh\n")
        (self.folder / "group").write_text(f"{USER}:x:{gid}:\n")
        ids = {f"UID_WRAPPER_INITIAL_{kind}{name}": str(value) for kind in "RES" for name, value in (("UID", uid), ("GID", gid))}
        return {"LD_PRELOAD": "libuid_wrapper.so:libnss_wrapper.so", "UID_WRAPPER": "1", **ids,
                "NSS_WRAPPER_PASSWD": str(self.folder / "passwd"), "NSS_WRAPPER_GROUP": str(self.folder / "group")}

    def reset(self):
        """An empty home, and a login that only hides any clwb which is installed on this machine."""
        shutil.rmtree(self.home, ignore_errors=True)
        (self.home / "bin").mkdir(parents=True)
        for tool in ("sh", "cat", "wc", "mkdir", "chmod", "mv", "rm", "cc", "as", "ld"):
            (self.home / "bin" / tool).symlink_to(shutil.which(tool))
        self.on_login("")

    def on_login(self, commands):
        self.login.write_text(f'PATH="$HOME/bin"\n{commands}\n')

    def close(self):
        self.process.terminate()
        self.process.wait()
        self.temporary.cleanup()


if __name__ == "__main__":
    server = SshServer()
    print(server.bin, flush=True)
    sys.stdin.read()
    server.close()
