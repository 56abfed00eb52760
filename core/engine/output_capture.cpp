#include "core/engine/output_capture.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <array>
#include <cstdio>

namespace clwb {

OutputCapture::OutputCapture(StandardStream stream, std::size_t limit)
    : m_stream(stream), m_original(Descriptor::duplicate(stream)) {
    Pipe pipe;
    m_readEnd = std::move(pipe.readEnd);
    std::fflush(stdout);
    pipe.writeEnd.replace(m_stream);
    m_reader = std::thread([this, limit] {
        std::array<char, 16384> block;
        while (const std::size_t count = m_readEnd.readSome(block.data(), block.size())) {
            m_text.append(block.data(), std::min(count, limit - m_text.size()));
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
    m_original.replace(m_stream);
    m_reader.join();
    if (m_totalBytes > m_text.size())
        m_text += formatted("\n[output cut: the first {} of {} are shown]\n", bytesText(m_text.size()),
                            bytesText(m_totalBytes));
    return std::move(m_text);
}

} // namespace clwb
