#include "core/plan/unnamed_bytes.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace clwb {
namespace {

/// An array cannot be told from a vector here, so this may be more than the field needs.
std::uint64_t mostAlignmentOf(const RecordField& field, const RecordType& record) {
    const std::uint64_t multiples = field.offsetBytes | field.type.sizeBytes() | record.sizeBytes;
    return std::uint64_t{1} << std::countr_zero(multiples);
}

/// The ranges of bytes between the fields, and after them, that are too long to be there for alignment.
std::vector<std::string> unnamedRangesOf(const RecordType& record) {
    std::uint64_t widest = 1;
    for (const RecordField& field : record.fields)
        widest = std::max(widest, mostAlignmentOf(field, record));
    std::vector<std::string> ranges;
    std::uint64_t end = 0;
    const auto skipTo = [&](std::uint64_t next, std::uint64_t alignment) {
        if (next > (end + alignment - 1) / alignment * alignment)
            ranges.push_back(formatted("{} to {}", end, next - 1));
    };
    bool followsNestedField = false;
    for (const RecordField& field : record.fields) {
        // A nested struct starts and ends at the alignment of its widest member.
        const bool isNested = field.name.find('.') != std::string::npos;
        skipTo(field.offsetBytes, isNested || followsNestedField ? widest : mostAlignmentOf(field, record));
        end = field.offsetBytes + field.type.sizeBytes();
        followsNestedField = isNested;
    }
    skipTo(record.sizeBytes, widest);
    return ranges;
}

} // namespace

std::vector<Diagnostic> warningsOfUnnamedBytes(const Plan& plan) {
    std::vector<Diagnostic> warnings;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        const std::string pointer = buffer.pointer + "/expect";
        const auto sharesFile = [&](std::size_t field) { return plan.buffers[field].expect.values.pointer == pointer; };
        if (!buffer.type.isRecord || std::ranges::none_of(plan.fieldsOf(i), sharesFile))
            continue;
        if (const auto ranges = unnamedRangesOf(*findRecord(plan.records, buffer.record)); !ranges.empty())
            warnings.push_back({Severity::Warning, Code::InvalidExperiment,
                                formatted("bytes {} of each {} in {} are not compared, since no field names them. "
                                          "Unless they are padding, declare their member with a type that has a name, "
                                          "and without a macro",
                                          joined(ranges, " and "), buffer.record, buffer.name),
                                pointer});
    }
    return warnings;
}

std::string keyOfBytesAt(std::uint64_t offsetBytes) {
    return formatted("@{}", offsetBytes);
}

RecordType withBytesGiven(RecordType record, const Argument& argument) {
    auto place = record.fields.begin();
    for (const auto& [key, bytes] : argument.fields) {
        std::uint64_t offset = 0;
        if (key.starts_with('@'))
            std::from_chars(key.data() + 1, key.data() + key.size(), offset);
        if (key != keyOfBytesAt(offset) || offset >= record.sizeBytes || bytes.empty() ||
            bytes.size() > record.sizeBytes - offset)
            continue;
        place =
            record.fields.insert(place, {key, {ScalarKind::UChar, static_cast<unsigned>(bytes.size())}, offset}) + 1;
    }
    return record;
}

} // namespace clwb
