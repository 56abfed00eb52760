#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

namespace clwb {

using Json = nlohmann::ordered_json;

/// Parses a user's file strictly: a repeated key, or a size past the limits, throws std::runtime_error like a syntax
/// error does, with the line where it is known.
Json parseJson(std::string_view text);

/// Parses CBOR as strictly as parseJson() parses text.
Json parseCbor(std::string_view bytes);

/// Unlike JSON text, CBOR keeps strings that are not UTF-8.
std::string cborOf(const Json& value);

/// Writes valid JSON whatever bytes the strings hold. An array or an object that fits on one line is written so.
std::string jsonText(const Json& value);

} // namespace clwb
