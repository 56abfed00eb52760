#pragma once

#include "core/capture/kept_memory.h"
#include "core/capture/listing.h"
#include "core/capture/program_catalog.h"
#include "core/client/client.h"

namespace clwb::capturing {

/// Gives each kept launch a folder with its experiment, or else a reason in the listing. The application has ended.
/// The client builds each program, which tells the parameters' names and types, and replays each launch that finished.
void writeLaunchFolders(const std::filesystem::path& captureFolder, const KeptMemory& memory, ProgramCatalog& programs,
                        Listing& listing, Client& client, const CallOptions& calls);

} // namespace clwb::capturing
