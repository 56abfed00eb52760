#pragma once

#include "core/diagnostics/program_text.h"
#include "core/opencl/program.h"
#include "core/report/progress.h"

#include <list>
#include <memory>

namespace clwb {

struct Build {
    Program program;
    BuildResult result;
    std::vector<Diagnostic> diagnostics; ///< with the files and lines that the compiler named
    std::string renamings;               ///< the options that were added for typedefs of images and samplers
};

/// Builds programs for some devices of one context, and caches the most recent builds.
class Builder {
public:
    /// Throws a Failure if one of the devices cannot be used.
    Builder(Context context, std::vector<Device> devices);

    const Context& context() const { return m_context; }
    const std::vector<Device>& devices() const { return m_devices; }

    /// Resolving the types in the kernels' signatures may take further builds. Skip is for a rewritten form of the
    /// program that was resolved last, and gets its renamings.
    enum class Signatures { Resolve, Skip };

    /// The returned reference is valid until the next call.
    const Build& build(const ProgramText& text, const ProgressSink& progress,
                       Signatures signatures = Signatures::Resolve);

private:
    Context m_context;
    std::vector<Device> m_devices;
    std::list<std::pair<std::string, Build>> m_recent;
    std::string m_renamings; ///< of the program that was resolved last
};

} // namespace clwb
