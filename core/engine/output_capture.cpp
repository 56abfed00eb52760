#include "core/engine/output_capture.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/wording.h"

#include <array>
#include <cstdio>
#include <unistd.h>

namespace clwb {

OutputCapture::OutputCapture() : m_original(Descriptor::duplicate(STDOUT_FILENO)) {
    Pipe pipe;
    m_readEnd = std::move(pipe.readEnd);
    std::fflush(stdout);
    ::dup2(pipe.writeEnd.number(), STDOUT_FILENO);
    m_reader = std::thread([this] {
        std::array<char, 16384> block;
        while (const std::size_t count = m_readEnd.readSome(block.data(), block.size())) {
            m_text.append(block.data(), std::min(count, limits::outputBytes - m_text.size()));
            m_totalBytes += count;
        }
    });
}

OutputCapture::~OutputCapture() {
    finish();
}

std::string OutputCapture::finish() {
    if (!m_reader.joinable())
        return {};
    std::fflush(stdout);
    ::dup2(m_original.number(), STDOUT_FILENO);
    m_reader.join();
    if (m_totalBytes > m_text.size())
        m_text += formatted("\n[output cut: the first {} of {} are shown]\n", bytesText(m_text.size()),
                            bytesText(m_totalBytes));
    return std::move(m_text);
}

} // namespace clwb
