#include "core/host/file_source.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/data/npy.h"

#include <cstring>

namespace clwb {

namespace {

/// Why a file of complex numbers does not fit a buffer of another type.
std::string complexMisfit(ScalarKind part, const PlannedBuffer& target) {
    const ScalarKind kind = target.type.scalar;
    const std::string convert =
        kind == ScalarKind::Float || kind == ScalarKind::Double
            ? formatted("astype(numpy.complex{})", 16 * sizeOf(kind))
            : formatted("view(numpy.{}).astype(numpy.{})", numpyNameOf(part), numpyNameOf(kind));
    return formatted("it holds complex{}, and {} holds {}. Which is meant? Make {} {}2, or convert the file with {}",
                     16 * sizeOf(part), target.name, target.type.name(), target.name, nameOf(part), convert);
}

} // namespace

ValueSource fileSource(const Plan&, const PlannedValues& values, const PlannedBuffer& target, const SharedBytes& file) {
    const std::string_view bytes = file.view;
    const ScalarKind kind = target.type.scalar;
    try {
        const NpyHeader header = parseNpyHeader(bytes);
        const std::string convert = formatted("convert the file with astype(numpy.{})", numpyNameOf(kind));
        if (!header.kind)
            throw std::runtime_error(
                formatted("it holds {}, which are no numbers of OpenCL's: {}", inQuotes(header.descr), convert));
        if (header.kind != kind && header.isComplex)
            throw std::runtime_error(complexMisfit(*header.kind, target));
        if (header.kind != kind)
            throw std::runtime_error(formatted("it holds {}, and {} holds {}. Which is meant? Make {} {}, or {}",
                                               numpyNameOf(*header.kind), target.name, nameOf(kind), target.name,
                                               nameOf(*header.kind), convert));
        if (header.scalars() != target.scalars() && header.isComplex)
            throw std::runtime_error(formatted("it has {}, which make {}, and {} has {}: make them agree",
                                               counted(header.scalars() / 2, "complex number"),
                                               counted(header.scalars(), "value"), target.name,
                                               grouped(target.scalars())));
        if (header.scalars() != target.scalars())
            throw std::runtime_error(formatted("it has {}, and {} has {}: make them agree",
                                               counted(header.scalars(), "value"), target.name,
                                               grouped(target.scalars())));
        return [all = std::make_shared<const std::string>(npyValues(header, bytes)),
                size = sizeOf(kind)](std::uint64_t first, std::uint64_t count, std::byte* to) {
            std::memcpy(to, all->data() + first * size, count * size);
        };
    } catch (const std::runtime_error& error) {
        refuse(values.pointer, formatted("{} cannot be {}: {}", values.what, inQuotes(values.file), error.what()));
    }
}

} // namespace clwb
