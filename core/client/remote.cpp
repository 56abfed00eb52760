#include "core/client/remote.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/platform/polling.h"
#include "core/protocol/version.h"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace clwb {
namespace {

constexpr int sshFailure = 255;
constexpr const char* noClwb = "clwb-is-missing";

[[noreturn]] void fail(Code code, std::string message, std::string_view detail = {}) {
    throw Failure(Status::Crashed,
                  {.code = code, .message = std::move(message), .detail = std::string(trimmed(detail))});
}

/// `script` must have no single quote and no '!', so that any login shell passes it on as it is.
std::vector<std::string> sshCommand(const std::string& host, const std::string& script) {
    const auto isAllowed = [](char c) {
        return isIdentifierCharacter(c) || c < 0 || std::string_view(".-@:/[]%+").find(c) != std::string_view::npos;
    };
    if (host.empty() || host.starts_with('-') || host.find("@-") != host.npos || !std::ranges::all_of(host, isAllowed))
        refuse(Code::Remote, {},
               formatted("{} is no host name: give one as ssh takes it, such as gpu1 or me@gpu1, and put "
                         "ports and options in ~/.ssh/config",
                         inQuotes(host)));
    std::vector<std::string> command{"ssh", "-T", "-x"};
    // ssh must not prompt or forward ports, and ending it must not end the user's other sessions.
    for (const char* option : {"BatchMode=yes", "ClearAllForwardings=yes", "ControlMaster=no", "RemoteCommand=none",
                               "ConnectTimeout=15", "ServerAliveInterval=5", "ServerAliveCountMax=3"})
        command.insert(command.end(), {"-o", option});
    command.insert(command.end(), {"--", host,
                                   formatted(R"(sh -c 'd="${{XDG_DATA_HOME:-$HOME/.local/share}}/clworkbench"; )"
                                             R"(own="$d/clwb-{}"; {}')",
                                             productVersion(), script)});
    return command;
}

std::string whySshFailed(const std::string& host, const std::string& printed) {
    const auto says = [&](const char* words) { return printed.find(words) != std::string::npos; };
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
    const std::vector<std::string_view> lines = splitLines(trimmed(printed));
    return formatted("ssh cannot reach {0} ({1}): check that 'ssh {0}' works in a terminal", host,
                     lines.empty() ? "it gave no reason" : trimmed(lines.back()));
}

/// Sends the bytes, closes the child's input, and returns the last of what the child printed before it ended.
std::string sendAndCollect(ChildProcess& child, std::string_view bytes, const std::stop_token& stop) {
    std::string printed;
    WatchedDescriptor channel{.descriptor = child.channel(), .wantsToWrite = true}, errors{child.errors()};
    while (waitForAny({&channel, &errors}, std::chrono::milliseconds(50)) || !child.hasEnded()) {
        if (stop.stop_requested())
            throw Failure(Status::Cancelled, {.code = Code::Cancelled, .message = "stopped while copying clwb"});
        if (channel.canWrite) {
            bytes.remove_prefix(channel.descriptor.sendSome(bytes));
            if (bytes.empty()) {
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

RunnerCommand remoteRunner(const std::string& host) {
    // No exec: only a shell that outlives the runner can tell its crash from a dropped link. A copy that does not
    // start there gives way to a clwb on the PATH.
    return {sshCommand(
                host, formatted(R"(command -v clwb >/dev/null && {{ "$own" --version >/dev/null 2>&1 || own=clwb; }}; )"
                                R"(command -v "$own" >/dev/null || {{ echo {} >&2; exit 127; }}; )"
                                R"(echo {}; "$own" serve; exit $?)",
                                noClwb, trimmed(remoteMarker))),
            {},
            host};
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
        ChildProcess ssh(command);
        const std::string printed = sendAndCollect(ssh, bytes, stop);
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
    fail(Code::RemoteNeedsClwb, formatted("{} has another version of clwb ({}, and this is {}): copy this one there",
                                          host, inQuotes(version), productVersion()));
}

} // namespace clwb
