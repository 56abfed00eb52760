#include "app/layer/programs.h"

#include "core/base/text.h"
#include "core/capture_log/content_hash.h"
#include "core/platform/files.h"

#include <thread>

namespace clwb::capturing {
namespace {

using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

std::string textOrEmpty(const char* text) {
    return text ? text : "";
}

std::string hashOfBinary(const unsigned char* binary, std::size_t bytes) {
    return contentHash({reinterpret_cast<const char*>(binary), bytes});
}

template <auto call, class... Arguments>
cl_program createProgram(Arguments... arguments) {
    const cl_program program = (driver.*call)(arguments...);
    known<KnownProgram>().erase(program);
    return program;
}

cl_program createFromBinary(cl_context context, cl_uint count, const cl_device_id* devices, const std::size_t* sizes,
                            const unsigned char** binaries, cl_int* statuses, cl_int* error) {
    const cl_program program = createProgram<&cl_icd_dispatch::clCreateProgramWithBinary>(
        context, count, devices, sizes, binaries, statuses, error);
    if (program)
        guarded([&] {
            known<KnownProgram>().set(program,
                                      std::make_shared<KnownProgram>(KnownProgram{hashOfBinary(*binaries, *sizes)}));
        });
    return program;
}

std::shared_ptr<KnownProgram> noteProgram(ProgramNote note, std::string identityOfParts = {}) {
    std::error_code ignored;
    note.folder = std::filesystem::current_path(ignored);
    for (const NamedText& header : note.headers)
        identityOfParts += contentHash(header.text);
    const std::string identity =
        contentHash(contentHash(note.source) + note.binaryHash + identityOfParts + note.options);
    return std::make_shared<KnownProgram>(KnownProgram{note.binaryHash, captureLog().add({.program = note}), identity});
}

void noteBuildLog(const char* call, cl_program program, const char* options, cl_int error) {
    std::vector<std::string> logs;
    if (program && error != CL_INVALID_PROGRAM)
        for (const cl_device_id device : listInfoOf<cl_device_id>(driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES))
            if (const std::string log(
                    trimmed(textInfoOf(driver.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG)));
                !log.empty())
                logs.push_back(log);
    if (!logs.empty() || error != CL_SUCCESS)
        captureLog().add({.build = BuildNote{call, textOrEmpty(options), error, joined(logs, "\n")}});
}

/// An application may remove its headers as soon as the build returns, so clwb gets a moment to copy them. Programs
/// that differ only in those headers then get different identities.
std::shared_ptr<KnownProgram> withHeaders(KnownProgram program) {
    using namespace std::chrono;
    const LogHeader& header = captureLog().header();
    const NoteId note = program.note.value();
    const auto deadline = steady_clock::now() + 2s;
    while (header.entriesRead <= note && !header.isClosed && steady_clock::now() < deadline)
        std::this_thread::sleep_for(1ms);
    if (const std::filesystem::path hash = captureLog().headersHashFile(note); std::filesystem::exists(hash))
        program.identity += readFile(hash);
    return std::make_shared<KnownProgram>(std::move(program));
}

/// The program is noted first, since the callback of `build` may already make kernels.
template <class Build>
cl_int noteAndBuild(const char* call, cl_program program, const char* options, std::vector<NamedText> headers,
                    const Build& build) {
    const std::shared_ptr<KnownProgram> before = known<KnownProgram>().find(program);
    std::shared_ptr<KnownProgram> includer;
    guarded([&] {
        known<KnownProgram>().erase(program);
        ProgramNote note{.headers = std::move(headers), .options = textOrEmpty(options)};
        if (before && !before->binaryHash.empty())
            note.binaryHash = before->binaryHash;
        else if (program)
            note.source = textInfoOf(driver.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
        const auto noted = noteProgram(note);
        known<KnownProgram>().set(program, noted);
        if (note.mayInclude())
            includer = noted;
    });
    const cl_int error = build();
    guarded([&] {
        // A program that has kernels cannot be built again, and stays as it was.
        if (error == CL_INVALID_OPERATION && before)
            known<KnownProgram>().set(program, before);
        else if (includer)
            known<KnownProgram>().set(program, withHeaders(*includer));
        noteBuildLog(call, program, options, error);
    });

    return error;
}

cl_int buildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                    BuildCallback callback, void* data) {
    return noteAndBuild("clBuildProgram", program, options, {},
                        [&] { return driver.clBuildProgram(program, count, devices, options, callback, data); });
}

cl_int compileProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      cl_uint headerCount, const cl_program* headers, const char** names, BuildCallback callback,
                      void* data) {
    std::vector<NamedText> texts;
    guarded([&] {
        for (cl_uint i = 0; headers && names && i < headerCount; ++i)
            texts.push_back(
                {textOrEmpty(names[i]), textInfoOf(driver.clGetProgramInfo, headers[i], CL_PROGRAM_SOURCE)});
    });
    return noteAndBuild("clCompileProgram", program, options, std::move(texts), [&] {
        return driver.clCompileProgram(program, count, devices, options, headerCount, headers, names, callback, data);
    });
}

cl_program linkProgram(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                       cl_uint partCount, const cl_program* parts, BuildCallback callback, void* data, cl_int* error) {
    const cl_program program = createProgram<&cl_icd_dispatch::clLinkProgram>(context, count, devices, options,
                                                                              partCount, parts, callback, data, error);
    guarded([&] {
        noteBuildLog("clLinkProgram", program, options, *error);
        ProgramNote note{.options = textOrEmpty(options)};
        std::string identities;
        for (cl_uint i = 0; program && i < partCount; ++i) {
            std::shared_ptr<KnownProgram> part = known<KnownProgram>().find(parts[i]);
            if (!part || !part->note)
                part = noteProgram({.binaryHash = part ? part->binaryHash : ""});
            note.linked.push_back(*part->note);
            identities += part->identity;
        }
        if (program)
            known<KnownProgram>().set(program, noteProgram(note, identities));
    });
    return program;
}

cl_int getProgramInfo(cl_program program, cl_program_info name, std::size_t size, void* value, std::size_t* sizeOut) {
    const cl_int error = driver.clGetProgramInfo(program, name, size, value, sizeOut);
    if (error != CL_SUCCESS || name != CL_PROGRAM_BINARIES || !value)
        return error;
    guarded([&] {
        const auto built = known<KnownProgram>().find(program);
        const auto sizes = listInfoOf<std::size_t>(driver.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
        auto* const* binaries = static_cast<unsigned char* const*>(value);
        for (std::size_t i = 0; built && built->note && i < std::min(sizes.size(), size / sizeof(*binaries)); ++i)
            if (binaries[i] && sizes[i] > 0)
                captureLog().add({.binary = BinaryNote{hashOfBinary(binaries[i], sizes[i]), *built->note}});
    });
    return error;
}

} // namespace

void hookPrograms(cl_icd_dispatch& calls) {
    using Calls = cl_icd_dispatch;
    calls.clCreateProgramWithSource = createProgram<&Calls::clCreateProgramWithSource>;
    calls.clCreateProgramWithIL = createProgram<&Calls::clCreateProgramWithIL>;
    calls.clCreateProgramWithBuiltInKernels = createProgram<&Calls::clCreateProgramWithBuiltInKernels>;
    calls.clCreateProgramWithBinary = createFromBinary;
    calls.clBuildProgram = buildProgram;
    calls.clCompileProgram = compileProgram;
    calls.clLinkProgram = linkProgram;
    calls.clGetProgramInfo = getProgramInfo;
}

} // namespace clwb::capturing
