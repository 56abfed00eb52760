#include "core/model/data_file.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/model/names.h"
#include "core/model/sources.h"
#include "core/platform/large_files.h"

#include <algorithm>

namespace clwb {

DataFile DataFile::inMemory(std::string name, SharedBytes bytes) {
    const std::size_t size = bytes.view.size();
    std::string key = formatted("{} {:x}", size, std::hash<std::string_view>()(bytes.view));
    return {std::move(name), std::move(key), size, [bytes = std::move(bytes)](std::uint64_t first, std::size_t count) {
                return std::string(bytes.view.substr(first, count));
            }};
}

DataReader diskDataReader(const std::filesystem::path& folder) {
    return [folder](const std::filesystem::path& name) -> std::optional<DataFile> {
        std::error_code error;
        if (!std::filesystem::exists(folder / name, error) && !error)
            return std::nullopt;
        const auto file = std::make_shared<const InputFile>(folder / name);
        return DataFile{name, file->version(), file->sizeBytes(), [file](std::uint64_t first, std::size_t count) {
                            std::string bytes = file->read(first, count);
                            if (file->hasChanged())
                                throw std::runtime_error("it changed during the run: run again");
                            return bytes;
                        }};
    };
}

std::vector<DataFile> collectData(Experiment experiment, const DataReader& find) {
    std::vector<DataFile> data;
    for (const Values* values : valuesIn(experiment)) {
        if (values->kind != Values::Kind::File || std::ranges::count(data, values->file, &DataFile::name) > 0)
            continue;
        try {
            std::optional<DataFile> file = find(portablePath(values->file));
            if (!file)
                throw std::runtime_error("it does not exist; paths are relative to the experiment file");
            file->name = values->file;
            data.push_back(std::move(*file));
        } catch (const std::runtime_error& error) {
            refuse("/buffers", formatted("cannot read {}: {}", inQuotes(values->file), error.what()));
        }
    }
    return data;
}

} // namespace clwb
