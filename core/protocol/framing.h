#pragma once

#include "core/base/json.h"

#include <optional>
#include <string>

namespace clwb {

/// Raise it whenever a message changes. The runner's first message is {"protocol", "version"}.
constexpr int protocolVersion = 9;

/// "CLWB", the length in four bytes, lowest first, and the message as CBOR, which carries a source's bytes whatever
/// their encoding. A string under the key "payload" of the message's "body" follows the CBOR as it is, which is many
/// times quicker to read. Throws std::length_error past limits::messageBytes.
std::string frame(const Json& message);

/// Finds the messages in a stream of bytes. Line ends may stand between them.
class FrameReader {
public:
    void append(std::string_view bytes) { m_pending += bytes; }
    /// The next whole message. Throws std::runtime_error as soon as the bytes cannot be one.
    std::optional<Json> take();

private:
    std::string m_pending;
};

} // namespace clwb
