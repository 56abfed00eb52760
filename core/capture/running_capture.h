#pragma once

#include "core/capture/kept_memory.h"
#include "core/capture/log_reader.h"
#include "core/capture/program_catalog.h"
#include "core/client/client.h"

namespace clwb::capturing {

constexpr std::uint64_t defaultBudgetBytes = std::uint64_t{2} << 30;

/// Throws a Failure unless the folder is empty or can be made. On a full disk it does nothing, and RunningCapture
/// fails.
void prepareCaptureFolder(const std::filesystem::path& folder);

/// A capture from its start to its files. Whoever owns it starts the application, and calls follow() while that runs.
class RunningCapture {
public:
    /// Throws std::runtime_error if the log cannot be written.
    RunningCapture(std::filesystem::path folder, const Choice& choice, std::uint64_t budgetBytes);
    /// Removes the log.
    ~RunningCapture();
    RunningCapture(const RunningCapture&) = delete;
    RunningCapture& operator=(const RunningCapture&) = delete;

    const Log& log() const { return m_cursor.log(); }
    /// Copies new programs' headers, and stores the memory of the launches that have finished.
    void follow();
    /// Writes the experiments and the listing. Throws std::runtime_error if the listing cannot be written.
    Listing finish(const std::vector<std::string>& command, const ProcessEnd& end, Client& client,
                   const CallOptions& calls);

private:
    std::filesystem::path m_folder;
    Choice m_choice;
    LogCursor m_cursor;
    ProgramCatalog m_programs;
    KeptMemory m_memory;
};

} // namespace clwb::capturing
