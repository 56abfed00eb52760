#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What the layer has to say that does not fit a LogEntry. These pass only between a clwb and its own layer.
namespace clwb::capturing {

/// The index of a note's entry in the log.
using NoteId = std::uint32_t;

/// Which launches to keep. With neither list, the first launch of each kernel and program is kept.
struct Choice {
    std::vector<std::string> kernels; ///< keep the first launch of these, for each program
    std::vector<std::uint64_t> launches;
};

struct QueueNote {
    std::string platform;
    std::string device;
    std::int64_t process = 0;
    bool outOfOrder = false;

    bool operator==(const QueueNote&) const = default;
};

struct NamedText {
    std::string name;
    std::string text;

    bool operator==(const NamedText&) const = default;
};

/// One call that builds, compiles or links. At most one of `source`, `binaryHash` and `linked` is set.
struct ProgramNote {
    std::string source;
    std::vector<NamedText> headers; ///< those given to clCompileProgram
    std::string binaryHash;
    std::vector<NoteId> linked;
    std::string options;
    std::string folder; ///< the working folder, from which relative includes are found

    /// Whether the source may need files that only exist around the time of the build.
    bool mayInclude() const { return source.find("include") != std::string::npos; }
};

struct BuildNote {
    std::string call;
    std::string options;
    std::int32_t error = 0;
    std::string log;

    bool operator==(const BuildNote&) const = default;
};

/// The application has asked for a program's binary, most likely to cache it.
struct BinaryNote {
    std::string hash;
    NoteId program = 0;
};

struct ImageNote {
    std::uint32_t type = 0; ///< these three are OpenCL's constants
    std::uint32_t order = 0;
    std::uint32_t channelType = 0;
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    std::uint64_t depth = 0;
    std::uint64_t layers = 0;
};

/// A buffer or an image whose contents are kept. Sub-buffers that overlap share one, which spans them.
struct MemoryNote {
    std::uint64_t bytes = 0;
    std::uint64_t flags = 0;
    std::optional<ImageNote> image;
    bool isWritable = false; ///< so its contents after the launch are kept too
};

struct SamplerNote {
    bool normalized = false;
    std::uint32_t addressing = 0;
    std::uint32_t filter = 0;
};

/// What was given to clSetKernelArg. Eight bytes may equal a handle by chance, so the bytes stand beside the object
/// that they would name, and the parameter's type decides.
struct ArgumentNote {
    std::uint64_t size = 0;
    std::optional<std::string> bytes; ///< nothing for a null pointer
    std::optional<std::uint32_t> memory;
    std::uint64_t firstByte = 0; ///< this and the next give the argument's part of the memory
    std::uint64_t memoryBytes = 0;
    std::optional<SamplerNote> sampler;
    std::string obstacle; ///< what the object is, if it is of a kind that cannot be kept
};

/// A launch that was chosen. A later note about the same launch replaces an earlier one.
struct LaunchNote {
    std::uint32_t entry = 0; ///< the launch's own in the log
    std::optional<NoteId> program;
    std::vector<std::uint64_t> offset;
    std::vector<ArgumentNote> arguments;
    std::vector<MemoryNote> memories;
    std::string obstacle; ///< why it is not kept; empty if it is
};

/// One of its members is set.
struct Note {
    std::optional<std::string> name;
    std::optional<QueueNote> queue;
    std::optional<ProgramNote> program;
    std::optional<BuildNote> build;
    std::optional<BinaryNote> binary;
    std::optional<LaunchNote> launch;
};

std::string serialized(const Note& note);
std::string serialized(const Choice& choice);
/// These throw a std::exception for damaged bytes.
Note parseNote(std::string_view bytes);
Choice parseChoice(std::string_view bytes);

} // namespace clwb::capturing
