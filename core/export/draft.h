#pragma once

#include "core/export/dialect.h"
#include "core/export/folder.h"
#include "core/export/identifiers.h"
#include "core/export/size_translator.h"
#include "core/export/value_translator.h"
#include "core/plan/check_plan.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clwb::exporting {

/// An exported program while it is written. A buffer `a` has the variables `a`, its initial scalars; `a_host`, if the
/// host's array may come to differ from those; `a_buffer`; and `a_expected`.
struct Draft {
    Draft(const Job& job, const Report& checked, ExportLanguage language);
    Draft(const Draft&) = delete;

    const Job& job;
    const Report& checked;
    const Dialect dialect;
    const Plan plan;
    const Schedule schedule;
    std::optional<ReferenceText> reference;
    CheckPlan checks;
    Identifiers names;
    SizeTranslator sizes;
    Folder folder;
    Statements code;

    std::vector<std::string> queues;
    std::map<std::string, std::string> expected; ///< by a result's name
    std::map<std::string, std::string> skipped;  ///< the same, for the mask of what the reference left alone
    bool hasGuards = false;

    const PlannedBuffer& buffer(const std::string& name) const { return plan.buffers[*plan.findBuffer(name)]; }
    std::string valuesOf(const PlannedBuffer& buffer) { return names.of(buffer.name); }
    std::string handleOf(const PlannedBuffer& buffer) {
        return names.of(buffer.name, buffer.image() ? "image" : buffer.svm != Svm::None ? "svm" : "buffer");
    }
    /// The host's array, laid out as the device's is.
    std::string hostOf(const PlannedBuffer& buffer);
    bool hasHostArray(std::size_t root) const;
    bool isPinned(std::size_t root) const;
    std::string bytesOf(const PlannedBuffer& buffer);
    std::uint64_t guardBytesOf(std::size_t root) const;
    std::uint64_t largestGuardBytes() const;

    // In scalars, with `lanes` of them for each element.
    std::string countOf(const PlannedBuffer& buffer, std::uint64_t lanes) const;
    std::string firstOf(const PlannedBuffer& buffer, std::uint64_t lanes) const;
    /// The arguments that place a field in its struct.
    std::string placeOf(const PlannedBuffer& field) const;
    /// A field's values are an array of their own. This copies them into the structs of its buffer.
    void storeIfField(const PlannedBuffer& buffer);

    /// The call that moves a buffer's contents to or from a host array. Refuses what has no such call.
    std::string transfer(const PlannedBuffer& buffer, bool toDevice, Via via, Texts arguments) const;
    /// The array of a fill, an expectation or a host edit.
    std::string array(const PlannedValues& planned, const Values& written, const PlannedBuffer& target,
                      const ArrayLookup& arrays);
    /// Makes the verdict "Unverified", for this reason, unless the condition holds.
    void require(const std::string& condition, const std::string& whyNot);
    /// Declares the bytes of a struct that is passed by value, and gives their variable.
    std::string structValue(const KernelParameter& parameter, const Argument& argument);
};

[[noreturn]] void refuseExport(const std::string& pointer, const std::string& what);

// The parts of the program, in their order.
void writeSetup(Draft& draft);
void writeHostData(Draft& draft);
void writeBuffers(Draft& draft);
void writeSteps(Draft& draft);
void writeResults(Draft& draft);

} // namespace clwb::exporting
