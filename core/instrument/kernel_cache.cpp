#include "core/instrument/kernel_cache.h"

#include "core/base/format.h"
#include "core/base/hash.h"
#include "core/instrument/instrumented_kernel_json.h"
#include "core/instrument/rewriter.h"
#include "core/platform/files.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace clwb {
namespace {

constexpr std::size_t mostCachedKernels = 500;
/// Raise it when preprocess() or parseProgram() would give the rewriter another input for the same program.
constexpr int frontEndVersion = 1;

std::filesystem::path cacheEntryOf(const std::string& key) {
    return cacheFolder("instrumented") / formatted("{:016x}.cbor", hashText(key));
}

} // namespace

KernelCache::KernelCache(const Sources& sources, const ProgramText& program, const DeviceMacros& macros,
                         Purpose purpose)
    : m_programKey(formatted("{} {} {}\n", frontEndVersion, rewriterVersion(), nameOf(purpose))) {
    for (const auto& [name, expansion] : macros)
        m_programKey += formatted("{}={}\n", name, expansion.value_or(""));
    for (const auto* files : {&sources.files, &sources.headers}) {
        for (const SourceFile& file : *files) {
            m_programKey += formatted("{}\n", file.text.size()); // where one file ends decides the sites' lines
            m_fileNames.push_back(file.name);
        }
    }
    m_programKey += program.key();
}

std::string KernelCache::keyOf(const std::string& kernel) const {
    return kernel + "\n" + m_programKey;
}

std::optional<InstrumentedKernel> KernelCache::find(const std::string& kernel) const {
    try {
        const std::string key = keyOf(kernel);
        const std::filesystem::path path = cacheEntryOf(key);
        const Json entry = parseCbor(readFile(path));
        const auto storedNames = entry.at("files").get<std::vector<std::string>>();
        if (entry.at("key") != key || storedNames.size() != m_fileNames.size())
            return std::nullopt;
        InstrumentedKernel found;
        fromJson(entry.at("kernel"), found);
        const auto rename = [&](std::string& file) {
            if (const auto name = std::ranges::find(storedNames, file); name != storedNames.end())
                file = m_fileNames[static_cast<std::size_t>(name - storedNames.begin())];
        };
        for (Site& site : found.sites)
            rename(site.file);
        for (OutlineFunction& function : found.outline.functions)
            rename(function.file);
        // Pruning removes the oldest entries first.
        std::error_code ignored;
        std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now(), ignored);
        return found;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void KernelCache::store(const InstrumentedKernel& kernel) const {
    const std::string key = keyOf(kernel.name);
    const std::string bytes = cborOf({{"key", key}, {"files", m_fileNames}, {"kernel", toJson(kernel)}});
    try {
        const std::filesystem::path path = cacheEntryOf(key);
        pruneFolder(path.parent_path(), 1, mostCachedKernels - 1);
        writeScratchFile(path, bytes);
    } catch (const std::runtime_error&) {
        return; // the next run instruments the kernel again
    }
}

} // namespace clwb
