// The libFuzzer entry point, for the parser that CLWB_FUZZ names. run.sh builds and runs it.

#include "core/base/text.h"
#include "core/capture/build_options.h"
#include "core/capture/listing_file.h"
#include "core/capture/machine_paths.h"
#include "core/data/data_formats.h"
#include "core/diagnostics/build_log.h"
#include "core/diagnostics/sanitizer_log.h"
#include "core/protocol/framing.h"
#include "core/source/c_text.h"
#include "core/source/declarations.h"
#include "core/source/wrapped_source.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>

namespace clwb {
namespace {

void require(bool holds, const char* promise) {
    if (holds)
        return;
    std::fprintf(stderr, "broken promise: %s\n", promise);
    std::abort();
}

void fuzzBuildLog(std::string_view input) {
    const std::vector<Diagnostic> diagnostics = parseBuildLog(input, true);
    require(std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) > 0, "a failed build has an error");
    for (const Diagnostic& diagnostic : diagnostics)
        require(diagnostic.line >= 0 && diagnostic.column >= 0, "no place is negative");
}

void fuzzSanitizerLog(std::string_view input) {
    const SanitizerLog log = parseSanitizerLog(input);
    require(trimmed(input).empty() == (log.findings.empty() && !log.wasCut), "only a blank log is clean");
    for (const SanitizerFinding& finding : log.findings) {
        require(finding.count > 0 && !finding.headline.empty(), "a finding stands for a report");
        for (const SanitizerSite& site : finding.sites)
            require(site.line >= 0 && site.column >= 0, "no place is negative");
    }
}

/// Reads all the values that the file says it has, whole and as the member `x` of structs.
void fuzzDataFile(std::string_view name, std::string_view input, const DataSelection& selection) {
    constexpr std::uint64_t mostScalars = 1 << 16;
    try {
        const DataSummary summary = summarizeDataFile(name, {input}, selection);
        DataTarget target{.name = "a", .type = {summary.kind.value_or(ScalarKind::Float)}, .count = summary.lanes};
        for (const std::uint64_t size : summary.shape)
            target.count = std::min(target.count * std::min(size, mostScalars), mostScalars);
        if (target.count == 0)
            return;
        if (summary.hasRecords) {
            target.member = "x";
            target.structBytes = 16;
        }
        const ScalarReader read = readDataFile(name, {input}, selection, target);
        const std::size_t size = sizeOf(target.type.scalar);
        std::vector<std::byte> all(target.count * size), last(size);
        read(0, target.count, all.data());
        read(target.count - 1, 1, last.data());
        require(std::equal(last.rbegin(), last.rend(), all.rbegin()), "a value is the same in any stretch");
    } catch (const std::runtime_error& error) {
        require(*error.what() != 0, "a refusal has a cause");
    }
}

void fuzzNpy(std::string_view input) {
    fuzzDataFile("a.npy", input, {.converts = true});
}

void fuzzNpz(std::string_view input) {
    fuzzDataFile("a.npz", input, {.converts = true});
}

void fuzzPng(std::string_view input) {
    fuzzDataFile("a.png", input, {});
}

void fuzzTable(std::string_view input) {
    for (const DataSelection& selection :
         {DataSelection{}, DataSelection{.column = "x"}, DataSelection{.columnIndex = 1}})
        fuzzDataFile("a.csv", input, selection);
}

void readStream(std::string_view stream) {
    FrameReader reader;
    reader.append(stream);
    try {
        while (const auto message = reader.take())
            require(message->is_object(), "a message is an object");
    } catch (const std::runtime_error&) {
        return;
    }
}

void fuzzMessage(std::string_view input) {
    readStream(input);
    // Few changes to a stream leave its length right, so the input is also tried as the content of a sound frame.
    std::string framed = "CLWB";
    for (std::size_t i = 0; i < 4; ++i)
        framed += static_cast<char>(input.size() >> (8 * i));
    readStream(framed.append(input));
}

void fuzzCText(std::string_view input) {
    findDeclarations({input}, 0, input.size() / 2);
    const CText text(input);
    require(std::ranges::is_sorted(text.code, {}, &Token::line), "tokens come in the order of their lines");
    for (const FunctionText& function : functionsIn(text.code))
        for (const Tokens parameter : splitAt(function.parameters, ","))
            require(parseDeclarator(parameter).typeWords.size() < parameter.size(), "a type leaves room for a name");
    for (const std::string_view name : {"T", "struct T"})
        require(membersOf(text.code, name).size() <= text.code.size(), "members come from the text");
}

void fuzzWrappedSource(std::string_view input) {
    try {
        const std::string code = unwrappedSource(input);
        require(splitLines(code).size() == splitLines(input).size(), "the code keeps its lines");
    } catch (const std::runtime_error& error) {
        require(std::string_view(error.what()).find(" line ") != std::string_view::npos, "a refusal names a line");
    }
}

void fuzzListing(std::string_view input) {
    capturing::Listing listing;
    try {
        listing = capturing::parseCaptureListing(input);
    } catch (const std::exception& error) {
        return require(*error.what() != 0, "a refusal has a cause");
    }
    for (const capturing::LogEntry& launch : listing.launches)
        require(launch.name < listing.names.size() && launch.queue < listing.queues.size(), "every index is valid");
    capturing::kernelTotalsOf(listing);
    require(capturing::parseCaptureListing(capturing::listingText(listing)).launches.size() == listing.launches.size(),
            "what was read can be written and read again");
}

/// The options and the source that an application gives to a build.
void fuzzCapturedText(std::string_view input) {
    for (const auto& [name, value] : capturing::parseBuildOptions(input).quotedMacros)
        require((name + value).find('\n') == std::string::npos, "a macro stays on its line");
    require(splitLines(capturing::sourceWithoutFolders(input)).size() == splitLines(input).size(),
            "the source keeps its lines");
}

using Target = void (*)(std::string_view);

Target chosenTarget() {
    const std::map<std::string_view, Target> targets{{"build_log", fuzzBuildLog},
                                                     {"sanitizer_log", fuzzSanitizerLog},
                                                     {"npy", fuzzNpy},
                                                     {"npz", fuzzNpz},
                                                     {"png", fuzzPng},
                                                     {"table", fuzzTable},
                                                     {"message", fuzzMessage},
                                                     {"c_text", fuzzCText},
                                                     {"wrapped_source", fuzzWrappedSource},
                                                     {"listing", fuzzListing},
                                                     {"captured_text", fuzzCapturedText}};
    const char* name = std::getenv("CLWB_FUZZ");
    if (name && targets.contains(name))
        return targets.at(name);
    std::fputs("set CLWB_FUZZ to one of the parsers that tests/fuzz/run.sh lists\n", stderr);
    std::_Exit(2);
}

} // namespace
} // namespace clwb

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const clwb::Target target = clwb::chosenTarget();
    target({reinterpret_cast<const char*>(data), size});
    return 0;
}
