#include "core/protocol/framing.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/base/wording.h"

#include <nlohmann/json.hpp>

namespace clwb {
namespace {

constexpr std::string_view magic = "CLWB";
constexpr std::size_t headerBytes = 8;

std::string tooLong(std::size_t size) {
    return formatted("a message of {} is past the limit of {}", bytesText(size), bytesText(limits::messageBytes));
}

} // namespace

std::string frame(const Json& message) {
    if (const auto body = message.find("body");
        body != message.end() && body->contains("payload") && body->at("payload").is_string()) {
        Json rest = message;
        const std::string payload = std::move(rest["body"]["payload"].get_ref<std::string&>());
        rest["body"].erase("payload");
        rest["payload_bytes"] = payload.size();
        return frame(rest) + payload;
    }
    std::string bytes(magic);
    bytes.resize(headerBytes);
    Json::to_cbor(message, bytes);
    const std::size_t size = bytes.size() - headerBytes;
    if (size > limits::messageBytes)
        throw std::length_error(tooLong(size));
    for (std::size_t i = 0; i < 4; ++i)
        bytes[magic.size() + i] = static_cast<char>(size >> (8 * i));
    return bytes;
}

std::optional<Json> FrameReader::take() {
    m_pending.erase(0, m_pending.find_first_not_of('\n'));
    const std::string_view pending = m_pending;
    if (!magic.starts_with(pending.substr(0, magic.size())))
        throw std::runtime_error(formatted("{} is not a message", inQuotes(trimmed(pending.substr(0, 100)))));
    if (pending.size() < headerBytes)
        return std::nullopt;
    std::size_t size = 0;
    for (std::size_t i = 0; i < 4; ++i)
        size |= std::size_t{static_cast<unsigned char>(pending[magic.size() + i])} << (8 * i);
    if (size > limits::messageBytes)
        throw std::runtime_error(tooLong(size));
    if (pending.size() < headerBytes + size)
        return std::nullopt;
    Json message = parseCbor(pending.substr(headerBytes, size));
    if (!message.is_object())
        throw std::runtime_error("a message is not an object");
    if (const auto length = message.find("payload_bytes"); length != message.end()) {
        if (!length->is_number_unsigned() || *length > limits::messageBytes || !message.contains("body") ||
            !message["body"].is_object())
            throw std::runtime_error("a message announces a payload that it cannot have");
        const auto payloadBytes = length->get<std::size_t>();
        if (pending.size() < headerBytes + size + payloadBytes)
            return std::nullopt;
        message["body"]["payload"] = pending.substr(headerBytes + size, payloadBytes);
        message.erase("payload_bytes");
        size += payloadBytes;
    }
    m_pending.erase(0, headerBytes + size);
    return message;
}

} // namespace clwb
