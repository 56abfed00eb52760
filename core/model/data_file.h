#pragma once

#include "core/base/shared_bytes.h"
#include "core/model/experiment.h"

#include <filesystem>
#include <functional>

namespace clwb {

/// A file that a fill or an expectation names. It is read only if the runner does not have it yet, and then a piece at
/// a time.
struct DataFile {
    std::string name; ///< as the experiment writes it
    std::string key;  ///< equal keys mean equal contents
    std::uint64_t sizeBytes = 0;
    /// Gives `count` bytes from `first` on. Any thread may call it, and it throws std::runtime_error. It is empty in
    /// the runner, which has the contents under the key.
    std::function<std::string(std::uint64_t first, std::size_t count)> read;

    static DataFile inMemory(std::string name, SharedBytes bytes);
    std::string contents() const { return read(0, sizeBytes); }
};

/// Gives a data file that is named relative to the experiment, or nothing if there is no such file. Throws
/// std::runtime_error if there is one that cannot be read.
using DataReader = std::function<std::optional<DataFile>(const std::filesystem::path&)>;

/// Finds them on the disk, relative to `folder`.
DataReader diskDataReader(const std::filesystem::path& folder);

/// The files that the fills and expectations name. Throws a Failure.
std::vector<DataFile> collectData(Experiment experiment, const DataReader& find);

} // namespace clwb
