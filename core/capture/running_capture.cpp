#include "core/capture/running_capture.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/capture/invocation.h"
#include "core/capture/launch_folders.h"
#include "core/capture/layer_environment.h"
#include "core/capture/listing_file.h"
#include "core/capture/machine_paths.h"
#include "core/platform/files.h"

#include <algorithm>

namespace clwb::capturing {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> problemsOf(const Listing& listing, const LogHeader& header, const Choice& choice) {
    if (!listing.layerWasLoaded)
        return {whyLayerWasNotLoaded()};
    if (header.hasFailure)
        return {"capturing failed in part, so the list is incomplete: " + withoutFolders(header.failure.data())};
    if (listing.launches.empty())
        return {"the application used OpenCL, and made no launches"};
    std::vector<std::string> problems, kernels;
    for (const KernelTotal& total : kernelTotalsOf(listing))
        kernels.push_back(listing.names[total.name]);
    for (const std::string& wanted : choice.kernels)
        if (std::ranges::count(kernels, wanted) == 0)
            problems.push_back(
                formatted("no kernel {} was launched: {}", inQuotes(wanted), choiceHint(wanted, kernels)));
    for (const std::uint64_t wanted : choice.launches)
        if (wanted > listing.launches.back().launch)
            problems.push_back(
                formatted("there was no launch {}: the last was {}", wanted, listing.launches.back().launch));
    return problems;
}

/// Any word with a slash may hold a path, as "-o/home/me/out" does.
std::string wordWithoutFolders(const std::string& word) {
    return word.substr(word.rfind('/') + 1);
}

} // namespace

void prepareCaptureFolder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error == std::errc::no_space_on_device)
        return;
    if (error)
        refuse(Code::Usage, {}, formatted("cannot make the folder {}: {}", inQuotes(folder.string()), error.message()));
    if (!fs::is_empty(folder, error))
        refuse(Code::Usage, {},
               formatted("the folder {} is not empty: choose a new one, or remove it", inQuotes(folder.string())));
}

RunningCapture::RunningCapture(fs::path folder, const Choice& choice, std::uint64_t budgetBytes)
    : m_folder(std::move(folder)), m_choice(choice), m_cursor(Log::create(logFolderOf(m_folder), choice, budgetBytes)),
      m_programs(log()), m_memory(log()) {}

RunningCapture::~RunningCapture() {
    log().header().isClosed = true;
    std::error_code ignored;
    fs::remove_all(log().folder(), ignored);
}

void RunningCapture::follow() {
    m_cursor.advance([&](std::uint32_t index, const LogEntry& entry) {
        const std::optional<Note> note = entry.kind == EntryKind::Note ? noteIfWhole(log(), index) : std::nullopt;
        if (note && note->launch)
            m_memory.take(*note->launch);
        else if (note)
            m_programs.take(index, *note);
    });
    log().header().entriesRead = m_cursor.position();
    m_memory.store();
}

Listing RunningCapture::finish(const std::vector<std::string>& command, const ProcessEnd& end, Client& client,
                               const CallOptions& calls) {
    log().header().hasEnded = log().header().isClosed = true;
    follow();
    Listing listing;
    std::error_code ignored;
    listing.id = rememberInvocation({command, fs::current_path(ignored)});
    std::ranges::transform(command, std::back_inserter(listing.command), wordWithoutFolders);
    listing.end = end;
    LogReader(log()).update(listing);
    listing.problems = problemsOf(listing, log().header(), m_choice);
    writeLaunchFolders(m_folder, m_memory, m_programs, listing, client, calls);
    // On a full disk, this makes room for the listing.
    fs::remove_all(log().folder(), ignored);
    writeFileAtomically(m_folder / listingFileName, listingText(listing));
    return listing;
}

} // namespace clwb::capturing
