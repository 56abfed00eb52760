#include "core/base/json.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/base/wording.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace clwb {
namespace {

/// Names the habit from other languages that made the parser stop at `at`. Empty if it is none of them.
std::string habitAt(std::string_view text, std::size_t at) {
    if (at >= text.size())
        return {};
    const auto lineOf = [&](std::size_t offset) { return splitLines(text.substr(0, offset + 1)).size(); };
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#'))
        return formatted("line {} has a comment, and JSON allows none: remove it", lineOf(at));
    if (rest.starts_with('\''))
        return formatted("line {} has a single quote, and JSON allows only double quotes: replace it", lineOf(at));
    const std::size_t before = text.substr(0, at).find_last_not_of(" \t\r\n");
    if ((rest.starts_with(']') || rest.starts_with('}')) && before != text.npos && text[before] == ',')
        return formatted("line {} has a comma before the closing '{}', and JSON allows none there: remove it",
                         lineOf(before), rest[0]);
    return {};
}

/// Rejects repeated keys and sizes past the limits, which nlohmann/json accepts, before any tree is built.
class Checker : public nlohmann::json_sax<Json> {
public:
    /// `text` is what is being parsed, unless that is CBOR.
    explicit Checker(std::string_view text = {}) : m_text(text) {}

    bool null() override { return true; }
    bool boolean(bool) override { return true; }
    bool number_integer(number_integer_t) override { return true; }
    bool number_unsigned(number_unsigned_t) override { return true; }
    bool number_float(number_float_t, const string_t&) override { return true; }
    bool string(string_t&) override { return true; }
    bool binary(binary_t&) override { return true; }
    bool start_object(std::size_t) override { return enter(); }
    bool start_array(std::size_t) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override {
        if (!m_keys.back().insert(name).second)
            throw std::runtime_error(formatted("the key {} stands twice in one object: remove one", inQuotes(name)));
        if (m_keys.back().size() > limits::keysInObject)
            throw std::runtime_error(formatted("an object has more than the limit of {} keys", limits::keysInObject));
        return true;
    }

    bool parse_error(std::size_t bytesRead, const std::string&, const Json::exception& error) override {
        std::string_view text = error.what();
        text.remove_prefix(text.find(' ') + 1); // the library's own error number
        if (const std::string habit = habitAt(m_text, bytesRead - 1);
            !habit.empty() && text.find("invalid string") == text.npos)
            throw std::runtime_error(habit);
        throw std::runtime_error(std::string(text.substr(0, 300)));
    }

private:
    bool enter() {
        if (m_keys.size() == limits::jsonDepth)
            throw std::runtime_error(formatted("it is nested deeper than the limit of {} levels", limits::jsonDepth));
        m_keys.emplace_back();
        return true;
    }
    bool leave() {
        m_keys.pop_back();
        return true;
    }

    std::string_view m_text;
    std::vector<std::set<std::string>> m_keys;
};

/// The library recurses into a CBOR string of indefinite length without telling the Checker, so a run of them would
/// overflow the stack. The library never writes such strings.
void refuseStringsInPieces(std::string_view bytes) {
    for (std::size_t at = 0; at < bytes.size();) {
        const unsigned head = static_cast<unsigned char>(bytes[at++]), type = head >> 5, form = head & 31;
        const bool isString = type == 2 || type == 3;
        if (isString && form == 31)
            throw std::runtime_error("it holds a string in pieces");
        std::size_t argument = form < 24 ? form : 0;
        for (unsigned left = form >= 24 && form < 28 ? 1U << (form - 24) : 0; left > 0 && at < bytes.size(); --left)
            argument = argument << 8 | static_cast<unsigned char>(bytes[at++]);
        if (isString)
            at += std::min(argument, bytes.size() - at);
    }
}

std::string plainText(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string laidOut(const Json& value, std::size_t depth) {
    constexpr std::size_t longestLine = 140;
    if (!value.is_structured() || value.empty())
        return plainText(value);
    std::vector<std::string> items;
    for (const auto& item : value.items())
        items.push_back((value.is_object() ? plainText(item.key()) + ": " : "") + laidOut(item.value(), depth + 1));
    const std::string open = value.is_object() ? "{" : "[";
    const std::string close = value.is_object() ? "}" : "]";
    const std::string line = joined(items);
    const bool isTable = depth == 1 && value.is_array() && value.front().is_object();
    const bool isNumbers = value.is_array() && value.front().is_number();
    if (depth > 0 && !isTable && (isNumbers || line.size() <= longestLine) && line.find('\n') == std::string::npos)
        return value.is_object() ? "{ " + line + " }" : open + line + close;
    const std::string indent = "\n" + std::string(2 * depth, ' ');
    return open + indent + "  " + joined(items, "," + indent + "  ") + indent + close;
}

} // namespace

Json parseJson(std::string_view text) {
    if (text.find('\0') != std::string_view::npos)
        throw std::runtime_error("it holds NUL bytes, as UTF-16 does: save it as UTF-8");
    Checker checker(text);
    Json::sax_parse(text, &checker);
    return Json::parse(text);
}

Json parseCbor(std::string_view bytes) {
    refuseStringsInPieces(bytes);
    Checker checker;
    Json::sax_parse(bytes, &checker, Json::input_format_t::cbor);
    return Json::from_cbor(bytes);
}

std::string cborOf(const Json& value) {
    std::string bytes;
    Json::to_cbor(value, bytes);
    return bytes;
}

std::string jsonText(const Json& value) {
    return laidOut(value, 0) + "\n";
}

} // namespace clwb
