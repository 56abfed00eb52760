#include "core/export/folder.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/data/npy.h"
#include "core/plan/file_values.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace clwb::exporting {
namespace {

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = text.find(from); at != text.npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

} // namespace

const BoundArgument* structArgument(const Schedule& schedule, const std::string& name) {
    for (const ScheduledStep& step : schedule.steps)
        for (const BoundArgument& argument : step.arguments)
            if (argument.parameter.name == name && !argument.value.empty() && !argument.parameter.type)
                return &argument;
    return nullptr;
}

std::vector<std::string> referenceParameters(const ReferenceText& reference, const Plan& plan,
                                             const Schedule& schedule) {
    std::vector<std::string> types;
    for (const ReferenceParameter& parameter : reference.parameters)
        types.emplace_back(parameter.buffer || structArgument(schedule, parameter.name) ? "void*"
                           : numberNamed(plan, parameter.name).value_or(0).isInteger()  ? "int64_t"
                                                                                        : "double");
    return types;
}

Folder::Folder(const Job& job) : m_job(job) {
    // Headers may include each other, so all have their names before any has its text.
    for (std::size_t i = 0; i < job.sources.headers.size(); ++i)
        m_headerNames.push_back(add(job.sources.headers[i].name, headerFileName(i)));
    for (std::size_t i = 0; i < job.sources.headers.size(); ++i)
        m_files[i].text = withHeaderNames(job.sources.headers[i].text);
    for (const SourceFile& file : job.sources.files)
        m_kernelFiles.push_back(add(file.name, withHeaderNames(file.text)));
}

std::string Folder::withHeaderNames(std::string text) const {
    for (std::size_t i = 0; i < m_headerNames.size(); ++i)
        text = replaced(text, '"' + headerFileName(i) + '"', '"' + m_headerNames[i] + '"');
    return text;
}

std::string Folder::add(const std::string& path, const std::string& text) {
    std::string wanted = portablePath(path).filename();
    std::ranges::replace_if(
        wanted, [](char c) { return c == '"' || c == '?' || static_cast<unsigned char>(c) < ' '; }, '_');
    const std::vector<std::string> reserved = splitWords("main.cpp main.py CMakeLists.txt call_reference.c build");
    std::string name = wanted;
    for (int n = 2;; ++n) {
        const auto known = std::ranges::find(m_files, name, &SourceFile::name);
        if (known != m_files.end() && known->text == text)
            return name;
        if (known == m_files.end() && std::ranges::count(reserved, name) == 0)
            break;
        const std::filesystem::path parts = wanted;
        name = formatted("{}_{}{}", parts.stem().string(), n, parts.extension().string());
    }
    m_files.push_back({name, text});
    return name;
}

std::string Folder::addData(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target) {
    const auto file = std::ranges::find(m_job.data, values.file, &DataFile::name);
    SharedBytes bytes;
    try {
        bytes = SharedBytes::of(file == m_job.data.end() ? std::string() : file->contents());
    } catch (const std::runtime_error& error) {
        refuse(values.pointer, formatted("cannot read {}: {}", inQuotes(values.file), error.what()));
    }
    const ScalarKind kind = target.type.scalar;
    const ScalarReader read = fileValues(plan, values, target, bytes);
    std::string flat(target.scalars() * sizeOf(kind), '\0');
    read(0, target.scalars(), reinterpret_cast<std::byte*>(flat.data()));
    if (values.file.ends_with(".npy") && isPlainNpyOf(bytes.view, kind, flat))
        return add(values.file, std::string(bytes.view));
    return add(portablePath(values.file).stem().string() + "_flat.npy", npyPrefix(kind, {target.scalars()}) + flat);
}

void Folder::addReference(const ReferenceText& reference, const Plan& plan, const Schedule& schedule) {
    const std::string name = add(m_job.sources.reference->name, withHeaderNames(m_job.sources.reference->text));
    std::vector<std::string> parameters = referenceParameters(reference, plan, schedule), arguments;
    for (const ReferenceParameter& parameter : reference.parameters) {
        const BoundArgument* record = parameter.buffer ? nullptr : structArgument(schedule, parameter.name);
        const std::string own = parameter.name == "reference" ? "reference_" : parameter.name;
        parameters[arguments.size()] += " " + own;
        arguments.push_back(record ? formatted("*({} *){}", record->parameter.typeName, own) : own);
    }
    const std::string prelude = reference.source.substr(0, reference.source.find("\n#line 1 "));
    m_files.push_back(
        {"call_reference.c",
         formatted("// The types and defines that the reference takes for granted, and the way to call it.\n{}\n\n"
                   "#define main main_of_reference // in case it has one\n#include \"{}\"\n\nvoid "
                   "call_reference({})\n{{\n    reference({});\n}}\n",
                   replaced(prelude, "clwb_padding", "padding_at_"), name,
                   parameters.empty() ? "void" : joined(parameters), joined(arguments))});
}

void Folder::addCMakeLists() {
    const bool hasReference = m_job.sources.reference.has_value();
    m_files.push_back({"CMakeLists.txt", formatted(R"(cmake_minimum_required(VERSION 3.16)
project(host LANGUAGES C CXX)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

find_package(OpenCL REQUIRED)

add_executable(main main.cpp{})
target_compile_features(main PRIVATE cxx_std_20)
# The expected values rely on integers that wrap around, and on multiplications and additions that are not fused.
target_compile_options(main PRIVATE -fwrapv -ffp-contract=off)
target_link_libraries(main PRIVATE OpenCL::OpenCL)
)",
                                                   hasReference ? " call_reference.c" : "")});
}

} // namespace clwb::exporting
