#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

namespace clwb {

using Json = nlohmann::ordered_json;

/// Parses a user's file strictly: a repeated key, or a size past the limits, throws std::runtime_error like a syntax
/// error does, with the line where it is known.
Json parseJson(std::string_view text);

/// The same for CBOR.
Json parseCbor(std::string_view bytes);

/// Valid JSON whatever bytes the strings hold. Containers that fit a line stay on it.
std::string jsonText(const Json& value);

} // namespace clwb
