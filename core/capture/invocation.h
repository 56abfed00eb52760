#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clwb::capturing {

/// How an application was started. It stays in the user's cache and out of the capture's folder, so that a capture
/// which is passed on names no path of this machine, and one that is received cannot supply a command to run.
struct Invocation {
    std::vector<std::string> command;
    std::string folder;
};

/// Returns the id under which it is kept. A failure to keep it is ignored.
std::string rememberInvocation(const Invocation& invocation);
/// Nothing if the capture with this id was made elsewhere, or long ago.
std::optional<Invocation> rememberedInvocation(const std::string& id);

} // namespace clwb::capturing
