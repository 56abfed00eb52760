#include "core/host/python_process.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/platform/child_process.h"
#include "core/platform/polling.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

namespace clwb {

extern const std::string_view pythonWorkerSource;

namespace {

[[noreturn]] void refusePython(const std::string& program, const std::string& fault, const std::string& remedy) {
    refuse(Code::NoCompiler, "/reference",
           formatted("the reference needs Python with NumPy, and {} {}: {}, or set CLWB_PYTHON to a Python that has "
                     "NumPy",
                     inQuotes(program), fault, remedy));
}

} // namespace

PythonProcess::PythonProcess() = default;

PythonProcess::~PythonProcess() = default;

void PythonProcess::start() {
    const char* chosen = std::getenv("CLWB_PYTHON");
    if (chosen && *chosen)
        return startProgram(chosen);
    try {
        startProgram("python3");
    } catch (const Failure& first) {
        try {
            startProgram("/usr/bin/python3"); // only this one sees the NumPy that the system's packages install
        } catch (const Failure&) {
            throw first;
        }
    }
}

void PythonProcess::startProgram(const std::string& program) {
    m_program = program;
    try {
        // Without -B, a module that is edited twice within a second could be taken from its old bytecode.
        m_child = std::make_unique<ChildProcess>(
            std::vector<std::string>{m_program, "-B", "-u", "-c", std::string(pythonWorkerSource)});
    } catch (const std::runtime_error& error) {
        refusePython(m_program, formatted("could not be started ({})", error.what()), "install python3-numpy");
    }
    // A script that stands in for Python may print lines of its own first.
    constexpr std::string_view greeting = "clwb-python:";
    std::string line;
    while (!line.starts_with(greeting))
        line = readLine();
    m_hasGreeted = true;
    if (line != greeting) {
        end();
        refusePython(m_program, formatted("cannot import NumPy ({})", line.substr(greeting.size())),
                     "install NumPy for it");
    }
}

void PythonProcess::end() {
    m_child.reset();
    m_hasGreeted = false;
    m_unread.clear();
    ++m_generation;
}

void PythonProcess::endIfOutdated() {
    if (!m_child)
        return;
    try {
        if (ask({{"action", "check_files"}}).at("changed").get<bool>())
            end();
    } catch (const Failure&) {
        // It has died since the last run, and the next request starts another.
    }
}

Json PythonProcess::ask(const Json& request, const std::vector<ArrayView>& arrays) {
    if (!m_child)
        start();
    constexpr std::uint64_t scalarsAtOnce = 1 << 16;
    std::vector<std::byte> packed(arrays.empty() ? 0 : scalarsAtOnce * sizeof(double));
    send(request.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n");
    for (const ArrayView& array : arrays) {
        for (std::uint64_t first = 0; first < array.scalars(); first += scalarsAtOnce) {
            const std::uint64_t count = std::min(scalarsAtOnce, array.scalars() - first);
            array.gather(first, count, packed.data());
            send({reinterpret_cast<const char*>(packed.data()), count * sizeOf(array.type.scalar)});
        }
    }
    Json reply = Json::parse(readLine(), nullptr, false);
    if (!reply.is_object())
        failAfterDeath();
    copyAllPrinted();
    return reply;
}

void PythonProcess::receive(const ArrayView& array) {
    char* bytes = reinterpret_cast<char*>(array.data);
    std::size_t done = m_unread.copy(bytes, array.sizeBytes());
    m_unread.erase(0, done);
    while (done < array.sizeBytes())
        done += readSome(bytes + done, array.sizeBytes() - done);
}

void PythonProcess::send(std::string_view bytes) {
    while (!bytes.empty()) {
        waitForChannel(true);
        const std::size_t count = m_child->channel().sendSome(bytes);
        if (count == 0)
            failAfterDeath();
        bytes.remove_prefix(count);
    }
}

std::size_t PythonProcess::readSome(char* to, std::size_t capacity) {
    waitForChannel(false);
    const std::size_t count = m_child->channel().readSome(to, capacity);
    if (count == 0)
        failAfterDeath();
    return count;
}

std::string PythonProcess::readLine() {
    std::array<char, 4096> block{};
    while (m_unread.find('\n') == std::string::npos)
        m_unread.append(block.data(), readSome(block.data(), block.size()));
    std::string line = m_unread.substr(0, m_unread.find('\n'));
    m_unread.erase(0, line.size() + 1);
    return line;
}

void PythonProcess::waitForChannel(bool wantsToWrite) {
    WatchedDescriptor channel{.descriptor = m_child->channel(), .wantsToWrite = wantsToWrite};
    WatchedDescriptor printed{m_child->errors()};
    for (;;) {
        waitForAny({&channel, &printed}, std::chrono::milliseconds(200));
        if (printed.canRead)
            printed.isOpen = copyPrinted();
        if (channel.canRead || channel.canWrite)
            return;
        if (m_child->hasEnded()) // a process that it forked may still hold the channel open
            failAfterDeath();
    }
}

bool PythonProcess::copyPrinted() {
    std::array<char, 65536> block;
    const std::size_t count = m_child->errors().readSome(block.data(), block.size());
    std::fwrite(block.data(), 1, count, stdout);
    std::fflush(stdout);
    return count > 0;
}

void PythonProcess::copyAllPrinted() {
    constexpr int mostBlocks = 16; // a thread of the reference's may go on printing for ever
    WatchedDescriptor printed{m_child->errors()};
    for (int blocks = 0; blocks < mostBlocks && waitForAny({&printed}, {}) && printed.canRead && copyPrinted();)
        ++blocks;
}

void PythonProcess::failAfterDeath() {
    m_child->kill(); // a process that is already dying still reports what ended it
    const ProcessEnd how = m_child->wait();
    copyAllPrinted();
    const bool hadGreeted = m_hasGreeted;
    end();
    if (!hadGreeted)
        refusePython(m_program, formatted("ended at once ({})", how.text()), "check that it is Python 3.9 or later");
    throw Failure(
        Status::Crashed,
        {.code = Code::Crashed,
         .message = formatted("Python died ({}) while computing the reference: {}", how.text(),
                              how.wasKilled() ? "the system may have run out of memory" : "the output may show where"),
         .pointer = "/reference"});
}

} // namespace clwb
