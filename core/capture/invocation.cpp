#include "core/capture/invocation.h"

#include "core/capture_log/content_hash.h"
#include "core/platform/files.h"
#include "core/report/json_fields.h"

#include <random>

namespace clwb::capturing {

void fields(auto& field, Invocation& value) {
    field("command", value.command);
    field("folder", value.folder);
}

namespace {

std::filesystem::path invocationsFolder() {
    return cacheFolder("captured-commands");
}

} // namespace

std::string rememberInvocation(const Invocation& invocation) {
    constexpr std::size_t mostRemembered = 200;
    std::random_device random;
    std::string id = contentHash(std::to_string(random()) + "-" + std::to_string(random()));
    try {
        writeScratchFile(invocationsFolder() / id, cborOf(encode(invocation)));
        pruneFolder(invocationsFolder(), 1, mostRemembered);
    } catch (const std::runtime_error&) {
        // The window then asks for the command, as it does for a colleague's capture.
    }
    return id;
}

std::optional<Invocation> rememberedInvocation(const std::string& id) {
    if (id.empty() || !std::ranges::all_of(id, isIdentifierCharacter))
        return std::nullopt;
    try {
        return decoded<Invocation>(parseCbor(readFile(invocationsFolder() / id)));
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

} // namespace clwb::capturing
