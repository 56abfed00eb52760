#pragma once

#include "core/instrument/device_macros.h"
#include "core/instrument/instrumented_kernel.h"

namespace clwb {

/// The instrumented kernels of one program, in the user's cache folder. An entry depends on the program's text, its
/// options, the device's macros that it tests and the rewriter's version. It does not depend on the files' names, the
/// device or Clang's version, so a copy of the folder serves a machine that has no Clang.
///
/// Nothing here fails: an entry that is damaged, or that cannot be written, is simply missing.
class KernelCache {
public:
    KernelCache(const Sources& sources, const ProgramText& program, const DeviceMacros& macros,
                Purpose purpose = Purpose::Sanitize);

    std::optional<InstrumentedKernel> find(const std::string& kernel) const;
    void store(const InstrumentedKernel& kernel) const;

private:
    std::string keyOf(const std::string& kernel) const;

    std::string m_programKey;
    std::vector<std::string> m_fileNames;
};

} // namespace clwb
