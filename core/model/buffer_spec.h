#pragma once

#include "core/base/named.h"
#include "core/base/variants.h"
#include "core/model/image.h"
#include "core/model/memory_flags.h"
#include "core/model/values.h"
#include "core/report/report.h"

namespace clwb {

/// How many elements there are. A shape may stand in place of the count.
struct Extent {
    Expr count;
    std::vector<Expr> shape; ///< rows and columns

    bool operator==(const Extent&) const = default;
};

/// A buffer of scalars or vectors.
struct ArraySpec {
    std::optional<ElementType> type;
    Extent extent;

    bool operator==(const ArraySpec&) const = default;
};

/// The fill and the expectation of one member of every struct in a buffer.
struct FieldSpec {
    Values fill;
    Values expect;
    Tolerance tolerance;

    bool operator==(const FieldSpec&) const = default;
};

/// A buffer of structs, laid out as the device's compiler lays them out.
struct StructArraySpec {
    std::string record; ///< the struct's name
    Extent extent;
    Named<FieldSpec> fields;

    bool operator==(const StructArraySpec&) const = default;
};

/// A region of another buffer, whose type it has.
struct SubBufferSpec {
    std::string parent;
    Expr firstElement;
    Extent extent;
    // A file may repeat the parent's type or struct.
    std::optional<ElementType> type;
    std::string record;

    bool operator==(const SubBufferSpec&) const = default;
};

struct ImageSpec {
    Expr width;
    Expr height; ///< empty for a 1-D image
    ImageFormat format;
    Expr depth;  ///< of a 3-D image
    Expr layers; ///< of an array of images

    bool operator==(const ImageSpec&) const = default;
};

using MemorySpec = std::variant<ArraySpec, StructArraySpec, SubBufferSpec, ImageSpec>;

/// One entry of the experiment's `buffers`.
struct BufferSpec {
    std::string name;
    MemorySpec memory;
    MemoryFlags flags;
    Svm svm = Svm::None;
    Values fill;
    Via upload = Via::Default;
    Via download = Via::Default;
    Values expect;
    Tolerance tolerance;
    bool reinterpret = false;
    /// Keys in the file that belong to another kind of memory, with their JSON. Such a file opens and is saved whole,
    /// and planning refuses it.
    Named<std::string> misplacedKeys;

    /// Null if the memory is of another kind.
    template <class Kind>
    const Kind* as() const {
        return std::get_if<Kind>(&memory);
    }
    template <class Kind>
    Kind* as() {
        return std::get_if<Kind>(&memory);
    }

    /// Null for an image.
    Extent* extent();
    const Extent* extent() const { return const_cast<BufferSpec*>(this)->extent(); }
    /// The count as it is written. Empty for an image, and where only a shape is given.
    Expr count() const { return extent() ? extent()->count : Expr(); }
    /// Empty unless it is a sub-buffer.
    std::string parent() const { return as<SubBufferSpec>() ? as<SubBufferSpec>()->parent : std::string(); }

    bool operator==(const BufferSpec&) const = default;
};

} // namespace clwb
