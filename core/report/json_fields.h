#pragma once

#include "core/base/element_type.h"
#include "core/base/json.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <stdexcept>
#include <utility>

// Maps plain structs to JSON and back from one list of their fields:
//
//     void fields(auto& field, Mismatch& value) { field("index", value.index); ... }
//
// A `fields` overload must be declared in namespace clwb. Reading throws a std::exception for a value of the wrong
// type, and leaves a member alone if its key is missing. This header is slow to compile: keep it out of other headers.
namespace clwb {
namespace detail {

template <class T>
constexpr bool isOptional = false;
template <class T>
constexpr bool isOptional<std::optional<T>> = true;
template <class T>
constexpr bool isVector = false;
template <class T>
constexpr bool isVector<std::vector<T>> = true;
template <class T>
constexpr bool isArray = false;
template <class T, std::size_t Length>
constexpr bool isArray<std::array<T, Length>> = true;
template <class T>
constexpr bool isPlain = std::is_arithmetic_v<T> || std::is_same_v<T, std::string> || std::is_same_v<T, Json>;

template <class T>
T required(const std::optional<T>& parsed) {
    if (!parsed)
        throw std::runtime_error("a value is not of the expected form");
    return *parsed;
}

/// The library would cast a fraction or a number that is too large, which may be undefined.
template <class T>
T integerIn(const Json& json) {
    if (json.is_number_unsigned() ? !std::in_range<T>(json.get<std::uint64_t>())
                                  : !json.is_number_integer() || !std::in_range<T>(json.get<std::int64_t>()))
        throw std::runtime_error("a value is not a whole number of the expected size");
    return json.get<T>();
}

} // namespace detail

template <class T>
Json encode(const T& value);
template <class T>
void decode(const Json& json, T& value);

struct FieldWriter {
    Json& object;

    template <class T>
    void operator()(const char* key, const T& value) {
        object[key] = encode(value);
    }
    /// For a field that is left out while it has its type's empty value.
    template <class T>
    void ifSet(const char* key, const T& value) {
        if (value != T{})
            (*this)(key, value);
    }
};

struct FieldReader {
    const Json& object;

    template <class T>
    void operator()(const char* key, T& value) {
        if (const auto found = object.find(key); found != object.end())
            decode(*found, value);
    }
    template <class T>
    void ifSet(const char* key, T& value) {
        (*this)(key, value);
    }
};

/// What JSON readers would round or reject becomes a string: integers beyond 2^53, "nan", "inf" and "-inf".
inline Json encodeNumber(const Number& number) {
    constexpr Int128 exact = Int128{1} << 53;
    if (number.isInteger() && number.integer() >= -exact && number.integer() <= exact)
        return static_cast<std::int64_t>(number.integer());
    if (!number.isInteger() && std::isfinite(number.real()))
        return number.real();
    return number.text();
}

inline Number decodeNumber(const Json& json) {
    if (json.is_string())
        return detail::required(Number::fromText(json.get<std::string>()));
    return json.is_number_float() ? Number(json.get<double>()) : Number(json.get<std::int64_t>());
}

template <class T>
Json encode(const T& value) {
    if constexpr (detail::isPlain<T>) {
        return Json(value);
    } else if constexpr (NamedEnum<T>) {
        return nameOf(value);
    } else if constexpr (std::is_same_v<T, Number>) {
        return encodeNumber(value);
    } else if constexpr (std::is_same_v<T, ElementType>) {
        return value.name();
    } else if constexpr (detail::isOptional<T>) {
        return value ? encode(*value) : Json();
    } else if constexpr (detail::isVector<T> || detail::isArray<T>) {
        Json array = Json::array();
        for (const auto& item : value)
            array.push_back(encode(item));
        return array;
    } else {
        Json object = Json::object();
        FieldWriter writer{object};
        fields(writer, const_cast<T&>(value));
        return object;
    }
}

template <class T>
void decode(const Json& json, T& value) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        value = detail::integerIn<T>(json);
    } else if constexpr (detail::isPlain<T>) {
        value = json.get<T>();
    } else if constexpr (detail::isArray<T>) {
        for (std::size_t i = 0; i < value.size(); ++i)
            decode(json.at(i), value[i]);
    } else if constexpr (NamedEnum<T>) {
        value = detail::required(parseName<T>(json.get<std::string>()));
    } else if constexpr (std::is_same_v<T, Number>) {
        value = decodeNumber(json);
    } else if constexpr (std::is_same_v<T, ElementType>) {
        const auto name = json.get<std::string>(); // an array in a struct has any number of lanes
        const std::size_t digits = std::min(name.size(), name.find_first_of("0123456789"));
        value = {detail::required(parseName<ScalarKind>(name.substr(0, digits))),
                 digits < name.size() ? static_cast<unsigned>(std::max(1, std::stoi(name.substr(digits)))) : 1};
    } else if constexpr (detail::isOptional<T>) {
        value.reset();
        if (!json.is_null())
            decode(json, value.emplace());
    } else if constexpr (detail::isVector<T>) {
        value.clear();
        for (const Json& item : json.get_ref<const Json::array_t&>())
            decode(item, value.emplace_back());
    } else {
        if (!json.is_object())
            throw std::runtime_error("an object was expected");
        FieldReader reader{json};
        fields(reader, value);
    }
}

template <class T>
T decoded(const Json& json) {
    T value{};
    decode(json, value);
    return value;
}

} // namespace clwb
