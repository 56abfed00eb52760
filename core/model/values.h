#pragma once

#include "core/base/enum_names.h"
#include "core/expr/expression.h"

#include <array>
#include <optional>

namespace clwb {

/// Which values of a data file are meant. The file's ending tells its format.
struct FileReading {
    std::string array;                        ///< of an .npz file
    std::string column;                       ///< of a table, by its heading
    std::optional<std::uint64_t> columnIndex; ///< or else from 0
    std::uint64_t offsetBytes = 0;            ///< in a raw file
    bool converts = false;                    ///< a fill may have another scalar type than its buffer
    bool isCaptured = false;                  ///< the values are what an application got, and not known to be right

    bool operator==(const FileReading&) const = default;
};

/// A fill or an expectation.
struct Values {
    enum class Kind { None, Expression, List, File, Random };

    Kind kind = Kind::None;
    Expr expression;
    std::vector<Expr> list;
    Expr low;
    Expr high;
    std::optional<std::uint64_t> seed;
    std::string file;
    FileReading reading;

    static Values of(Expr expression) { return {.kind = Kind::Expression, .expression = std::move(expression)}; }
    bool operator==(const Values&) const = default;
};

/// The way that data moves between the host and a buffer. Each kind of transfer allows only some of these.
enum class Via { Default, Host, Write, Read, Map, Pinned };
constexpr auto namesOf(Via) {
    return std::array{"", "host", "write", "read", "map", "pinned"};
}

/// The ways that each direction allows, with the default first.
inline constexpr std::array uploadWays{Via::Write, Via::Map, Via::Pinned};
inline constexpr std::array downloadWays{Via::Read, Via::Map, Via::Pinned};

} // namespace clwb
