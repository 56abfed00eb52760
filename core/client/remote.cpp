#include "core/client/remote.h"

#include "core/base/format.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/platform/polling.h"
#include "core/protocol/version.h"
#include "core/report/device.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace clwb {
namespace {

constexpr int sshFailure = 255;
constexpr const char* noClwb = "clwb-is-missing";
constexpr const char* noSsh = "ssh-is-missing";
constexpr std::string_view jumpFailed = "jump-host-failed ";

/// Runs ssh with our options: it must not prompt or forward ports, and ending it must not end the user's other
/// sessions. ssh passes no option on to the ssh that it starts for a jump host. So the script asks `ssh -G` for the
/// jump hosts, and reaches the last of them by a ProxyCommand that runs this script again, with the arguments `jump
/// HOST PORT`.
constexpr const char* sshScript = R"sh(
command -v ssh >/dev/null || { echo ssh-is-missing >&2; exit 255; }
options='-o BatchMode=yes -o ClearAllForwardings=yes -o ControlMaster=no -o RemoteCommand=none'
options="$options -o ConnectTimeout=15 -o ServerAliveInterval=5 -o ServerAliveCountMax=3"
hop=
if [ "$1" = jump ]; then
    hop=${CLWB_SSH_JUMPS##*,}
    earlier=${CLWB_SSH_JUMPS%"$hop"}
    port=${hop##*:}
    case $port in "$hop" | *[!0-9]*) port= ;; *) hop=${hop%:*} ;; esac
    hop=$(printf %s "$hop" | tr -d '[]')
    set -- ${earlier:+-o "ProxyJump=${earlier%,}"} ${port:+-p "$port"} -W "[$2]:$3" -- "$hop"
fi
settings=$(ssh -G $options "$@" </dev/null 2>/dev/null)
setting() { printf '%s\n' "$settings" | sed -n "s/^$1 //p"; }
export CLWB_SSH_JUMPS="$(setting proxyjump)"
proxy=$(setting 'proxycommand ssh')
if [ -n "$CLWB_SSH_JUMPS" ]; then
    # The name of a ControlMaster's socket can depend on ProxyJump, which ProxyCommand overrides.
    socket=$(setting controlpath)
    set -- ${socket:+-S "$socket"} -o ProxyUseFdpass=no \
        -o "ProxyCommand=/bin/sh -c 'eval \"\$CLWB_SSH_SCRIPT\"' sh jump '%h' %p" "$@"
elif [ -n "$proxy" ]; then
    set -- -o "ProxyCommand=ssh $options $proxy" "$@"
fi
[ -n "$hop" ] || exec ssh $options "$@"
ssh $options "$@" || echo "jump-host-failed $hop" >&2
)sh";

[[noreturn]] void fail(Code code, std::string message, std::string_view detail = {}) {
    throw Failure(Status::Crashed,
                  {.code = code, .message = std::move(message), .detail = std::string(trimmed(detail))});
}

/// `script` must have no single quote and no '!', so that any login shell passes it on as it is.
RunnerCommand sshCommand(const std::string& host, const std::string& script) {
    const auto isAllowed = [](char c) {
        return isIdentifierCharacter(c) || c < 0 || std::string_view(".-@:/[]%+").find(c) != std::string_view::npos;
    };
    if (host.empty() || host.starts_with('-') || host.find("@-") != host.npos || !std::ranges::all_of(host, isAllowed))
        refuse(Code::Remote, {},
               formatted("{} is no host name: give one as ssh takes it, such as gpu1 or me@gpu1, and put "
                         "ports and options in ~/.ssh/config",
                         inQuotes(host)));
    return {{"/bin/sh", "-c", R"(eval "$CLWB_SSH_SCRIPT")", "sh", "-T", "-x", "--", host,
             formatted(R"(sh -c 'd="${{XDG_DATA_HOME:-$HOME/.local/share}}/clworkbench"; )"
                       R"(own="$d/clwb-{}"; {}')",
                       productVersion(), script)},
            {{"CLWB_SSH_SCRIPT", sshScript}},
            host};
}

std::string whySshFailed(const std::string& target, const std::string& printed) {
    const auto says = [&](const char* words) { return printed.find(words) != std::string::npos; };
    if (says(noSsh))
        return "ssh could not be started, because it is not on the PATH: install OpenSSH's client";
    // A jump host is at fault if its ssh failed first. The ssh that depended on it then prints more lines.
    std::vector<std::string_view> lines = splitLines(trimmed(printed));
    const auto jump = std::ranges::find_if(lines, [](std::string_view line) { return line.starts_with(jumpFailed); });
    const bool isJumpHost = lines.end() - jump > 1;
    const std::string host = isJumpHost ? std::string(jump->substr(jumpFailed.size())) : target;
    lines.erase(jump, lines.end());
    if (says("IDENTIFICATION HAS CHANGED"))
        return formatted("the key of {} is not the one that ssh knows: ask its administrator why before you connect",
                         host);
    if (says("Host key verification failed"))
        return formatted(
            "ssh does not know the key of {0}: run 'ssh {0}' in a terminal once, and check the fingerprint", host);
    if (says("Permission denied") || says("Too many authentication failures"))
        return formatted("{0} refused your key, and no password can be asked for here: load the key with ssh-add, or "
                         "install it with 'ssh-copy-id {0}'",
                         host);
    return formatted("ssh cannot reach {0}{1} ({2}): check that 'ssh {0}' works in a terminal", target,
                     isJumpHost ? " through the jump host " + host : "",
                     lines.empty() ? "it gave no reason" : trimmed(lines.back()));
}

/// How long a copy may go without progress.
std::chrono::duration<double> copyTimeout() {
    const char* chosen = std::getenv("CLWB_COPY_SECONDS");
    const auto seconds = Number::fromText(chosen ? chosen : "");
    return std::chrono::duration<double>(seconds && seconds->real() > 0 ? seconds->real() : 60);
}

/// Sends the bytes, closes the child's input, and returns the last of what the child printed before it ended.
std::string sendAndCollect(ChildProcess& child, const std::string& host, std::string_view bytes,
                           const std::stop_token& stop) {
    std::string printed;
    const auto timeout = copyTimeout();
    auto lastSent = std::chrono::steady_clock::now();
    WatchedDescriptor channel{.descriptor = child.channel(), .wantsToWrite = true}, errors{child.errors()};
    while (waitForAny({&channel, &errors}, std::chrono::milliseconds(50)) || !child.hasEnded()) {
        if (stop.stop_requested())
            throw Failure(Status::Cancelled, {.code = Code::Cancelled, .message = "stopped while copying clwb"});
        if (std::chrono::steady_clock::now() - lastSent > timeout)
            fail(
                Code::Remote,
                formatted("copying clwb to {0} made no progress for {1:g} s (CLWB_COPY_SECONDS sets that limit): check "
                          "that 'ssh {0} true' ends by itself, and that the home folder there can be written",
                          host, timeout.count()),
                printed);
        if (channel.canWrite) {
            const std::size_t sent = channel.descriptor.sendSome(bytes);
            if (sent > 0)
                lastSent = std::chrono::steady_clock::now();
            bytes.remove_prefix(sent);
            if (bytes.empty() || child.hasEnded()) {
                channel.descriptor.finishSending();
                channel.wantsToWrite = false;
            }
        }
        for (WatchedDescriptor* output : {&channel, &errors}) {
            if (!output->canRead)
                continue;
            std::array<char, 4096> block;
            const std::size_t count = output->descriptor.readSome(block.data(), block.size());
            printed =
                printed.substr(printed.size() - std::min(printed.size(), block.size())).append(block.data(), count);
            output->isOpen = count > 0;
        }
    }
    return printed;
}

} // namespace

RunnerCommand remoteRunner(const std::string& host, const std::filesystem::path& clwb) {
    // No exec: only a shell that outlives the runner can tell its crash from a dropped link.
    const std::string serve = formatted(R"(command -v "$own" >/dev/null || {{ echo {} >&2; exit 127; }}; )"
                                        R"(echo {}; "$own" serve; exit $?)",
                                        noClwb, trimmed(remoteMarker));
    if (host.starts_with(viaPrefix)) {
        const std::string_view command = trimmed(std::string_view(host).substr(viaPrefix.size()));
        if (command.empty())
            refuse(Code::Remote, {}, "the command is empty: give one such as 'srun --gres=gpu:1'");
        const std::string script = R"(own=$0; "$own" --version >/dev/null 2>&1 || own=clwb; )" + serve;
        return {
            {"/bin/sh", "-c", formatted(R"(exec {} "$@")", command), "sh", "sh", "-c", script, clwb}, {}, host, true};
    }
    // A copy that does not start there gives way to a clwb on the PATH.
    return sshCommand(host,
                      R"(command -v clwb >/dev/null && { "$own" --version >/dev/null 2>&1 || own=clwb; }; )" + serve);
}

void copyClwbTo(const std::string& host, const std::filesystem::path& clwb, const std::stop_token& stop) {
    std::ostringstream contents;
    if (!(contents << std::ifstream(clwb, std::ios::binary).rdbuf()))
        refuse(Code::FileError, {}, formatted("{} cannot be read, so it cannot be copied", inQuotes(clwb.string())));
    const std::string bytes = std::move(contents).str();
    // The copy gets its final name only once it is complete.
    const auto command =
        sshCommand(host, formatted(R"(t="$own.$$"; mkdir -p "$d" && cat >"$t" && [ $(wc -c <"$t") -eq {} ] && )"
                                   R"(chmod 700 "$t" && mv -f "$t" "$own" || {{ rm -f "$t"; exit 1; }})",
                                   bytes.size()));
    try {
        ChildProcess ssh(command.arguments, command.environment);
        const std::string printed = sendAndCollect(ssh, host, bytes, stop);
        if (const ProcessEnd end = ssh.wait(); !end.succeeded())
            fail(Code::Remote,
                 end.exitCode == sshFailure ? whySshFailed(host, printed)
                                            : formatted("clwb could not be written to ~/.local/share/clworkbench on "
                                                        "{}: check its disk and your quota",
                                                        host),
                 printed);
    } catch (const std::runtime_error& error) {
        fail(Code::Remote, formatted("ssh could not be started ({}): install OpenSSH's client", error.what()));
    }
}

int remoteSignalOf(const ProcessEnd& sshEnd) {
    return sshEnd.exitCode > 128 && sshEnd.exitCode <= 128 + 64 ? sshEnd.exitCode - 128 : 0;
}

void failIfJobEnded(const std::string& host, const ProcessEnd& end, const std::string& printed,
                    const std::string& stage) {
    const std::string command = inQuotes(host.substr(viaPrefix.size()));
    const ProcessEnd runner{0, remoteSignalOf(end)};
    if (!stage.empty() && runner.signal != 0 && !runner.wasEndedFromOutside())
        return;
    if (!stage.empty())
        fail(Code::Remote,
             formatted("the job of {} ended ({}) while {}: look at its limits on time and memory, and run again",
                       command, (runner.signal != 0 ? runner : end).text(), stage),
             printed);
    if (printed.find(noClwb) != std::string::npos)
        fail(Code::Remote,
             formatted("there is no clwb where {} runs: put it on a shared disk, or on the PATH there", command));
    const std::vector<std::string_view> lines = splitLines(trimmed(printed));
    fail(Code::Remote,
         formatted("{} ended without starting clwb ({}): check that it runs 'echo hello' in a terminal", command,
                   lines.empty() ? end.text() : std::string(trimmed(lines.back()))),
         printed);
}

void failRemotely(const std::string& host, const ProcessEnd& sshEnd, const std::string& printed,
                  const std::string& stage) {
    const auto says = [&](const char* words) { return printed.find(words) != std::string::npos; };
    const bool isLink = sshEnd.exitCode == sshFailure || sshEnd.signal != 0;
    if (!stage.empty())
        fail(Code::Remote,
             isLink ? formatted("the link to {} dropped while {}: nothing here is lost, so run again once it is back",
                                host, stage)
                    : formatted("the runner on {} ended ({}) while {}: run again", host, sshEnd.text(), stage),
             printed);
    if (says(noClwb))
        fail(Code::RemoteNeedsClwb, formatted("{} has no clwb: copy this one there", host));
    fail(Code::Remote,
         isLink ? whySshFailed(host, printed)
         : says("GLIBC_")
             ? formatted("the C library on {} is older than the one that this clwb was built with: build clwb there, "
                         "with -DCLWB_WINDOW=OFF, and put it on the PATH",
                         host)
         : says("libOpenCL")
             ? formatted("{} has no OpenCL loader: install one there (on Debian: apt install ocl-icd-libopencl1)", host)
         : sshEnd.exitCode == 126
             ? formatted("clwb cannot run on {}, which may have another kind of processor: build it there, with "
                         "-DCLWB_WINDOW=OFF, and put it on the PATH",
                         host)
             : formatted("the login on {0} ended without starting clwb: check that 'ssh {0} clwb --version' works in a "
                         "terminal",
                         host),
         printed);
}

void failForAnotherVersion(const std::string& host, const std::string& version) {
    if (host.starts_with(viaPrefix))
        fail(Code::Remote,
             formatted("the clwb that is reached {} is of another version ({}, and this is {}): install this one there",
                       host, inQuotes(version), productVersion()));
    fail(Code::RemoteNeedsClwb, formatted("{} has another version of clwb ({}, and this is {}): copy this one there",
                                          host, inQuotes(version), productVersion()));
}

} // namespace clwb
