#include "core/capture/program_catalog.h"

#include "core/capture_log/content_hash.h"
#include "core/capture_log/note_fields.h"
#include "core/platform/files.h"

namespace clwb::capturing {

void fields(auto& field, CapturedProgram& value) {
    field("sources", value.sources);
    field("headers", value.headers);
    field("options", value.options);
    field("defines", value.defines);
}

namespace {

std::filesystem::path sourceCacheFolder() {
    return cacheFolder("captured-sources");
}

void leaveHeadersHash(const Log& log, NoteId id, const CapturedProgram& program) {
    try {
        writeScratchFile(log.headersHashFile(id), contentHash(cborOf(encode(program.headers))));
    } catch (const std::runtime_error& error) {
        log.reportFailure(error.what());
    }
}

void rememberSource(const std::string& binaryHash, const CapturedProgram& program) {
    constexpr std::size_t mostRemembered = 500;
    try {
        writeFileAtomically(sourceCacheFolder() / binaryHash, cborOf(encode(program)));
        pruneFolder(sourceCacheFolder(), 1, mostRemembered);
    } catch (const std::runtime_error&) {
        // Only a later capture misses it, and that one says so.
    }
}

CapturedProgram rememberedSource(const std::string& binaryHash) {
    try {
        return decoded<CapturedProgram>(parseCbor(readFile(sourceCacheFolder() / binaryHash, limits::messageBytes)));
    } catch (const std::exception&) {
        throw std::runtime_error("its program was made from a binary whose source is not known: if the application "
                                 "caches its programs, empty that cache and capture again");
    }
}

} // namespace

void ProgramCatalog::take(NoteId id, const Note& note) {
    if (note.program && note.program->mayInclude())
        if (const auto& program = known(id).program)
            leaveHeadersHash(m_log, id, *program);
    if (!note.binary)
        return;
    if (const auto& program = known(note.binary->program).program) {
        m_binaries.emplace(note.binary->hash, note.binary->program);
        rememberSource(note.binary->hash, *program);
    }
}

const CapturedProgram& ProgramCatalog::program(NoteId id) {
    const Known& found = known(id);
    if (!found.program)
        throw std::runtime_error(found.obstacle);
    return *found.program;
}

const ProgramCatalog::Known& ProgramCatalog::known(NoteId id) {
    if (const auto found = m_known.find(id); found != m_known.end())
        return found->second;
    Known made;
    try {
        made.program = recover(m_log.note(id).program.value());
    } catch (const std::exception& error) {
        made.obstacle = error.what();
    }
    return m_known[id] = std::move(made);
}

CapturedProgram ProgramCatalog::recover(const ProgramNote& note) {
    if (const auto binary = m_binaries.find(note.binaryHash); binary != m_binaries.end())
        return program(binary->second);
    if (!note.binaryHash.empty())
        return rememberedSource(note.binaryHash);
    if (!note.source.empty())
        return programFromSource(note);
    if (note.linked.empty())
        throw std::runtime_error("its program has no source: it is SPIR-V, or built into the device");
    std::vector<CapturedProgram> parts;
    for (const NoteId part : note.linked)
        parts.push_back(program(part));
    return linkedProgram(parts, note.options);
}

} // namespace clwb::capturing
