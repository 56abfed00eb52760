#include "core/queries/info_rows.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>
#include <map>
#include <utility>

namespace clwb {
namespace {

using Names = std::vector<std::string>;

const Query* findQuery(std::string_view key) {
    for (const auto table : {deviceQueries(), platformQueries(), contextQueries(), queueQueries(), memoryQueries(),
                             programQueries(), kernelQueries(), workGroupQueries()})
        if (const auto found = std::ranges::find(table, key, &Query::key); found != table.end())
            return &*found;
    return nullptr;
}

std::string whyOf(const std::string& name) {
    static const std::map<std::string, std::string> known{
        {"cl_khr_icd", "The loader can list this driver beside others."},
        {"cl_khr_fp64", "Kernels can compute in double."},
        {"cl_khr_fp16", "Kernels can compute in half."},
        {"cl_khr_byte_addressable_store", "Kernels can write single chars and shorts. Standard since 1.1."},
        {"cl_khr_global_int32_base_atomics", "Atomic add, exchange and compare on global ints."},
        {"cl_khr_global_int32_extended_atomics", "Atomic min, max and bit operations on global ints."},
        {"cl_khr_local_int32_base_atomics", "Atomic add, exchange and compare on local ints."},
        {"cl_khr_local_int32_extended_atomics", "Atomic min, max and bit operations on local ints."},
        {"cl_khr_int64_base_atomics", "Atomic add, exchange and compare on longs."},
        {"cl_khr_int64_extended_atomics", "Atomic min, max and bit operations on longs."},
        {"cl_khr_3d_image_writes", "Kernels can write 3-D images."},
        {"cl_khr_subgroups", "Items that run in step can exchange values without local memory."},
        {"cl_khr_il_program", "Programs can be given as SPIR-V."},
        {"cl_khr_spir", "Programs can be given in the older SPIR form."},
        {"cl_khr_gl_sharing", "OpenGL buffers and textures can be used without a copy."},
        {"cl_khr_command_buffer", "Commands can be recorded once and replayed."},
        {"cl_khr_image2d_from_buffer", "A buffer can be read as a 2-D image."},
        {"cl_khr_device_uuid", "The device has an id that other APIs share."},
        {"cl_khr_pci_bus_info", "The device tells its PCI address."},
        {"__opencl_c_fp64", "Kernels can compute in double."},
        {"__opencl_c_int64", "Kernels can use long and ulong."},
        {"__opencl_c_images", "Kernels can take images."},
        {"__opencl_c_3d_image_writes", "Kernels can write 3-D images."},
        {"__opencl_c_read_write_images", "A kernel can read and write one image."},
        {"__opencl_c_subgroups", "Items that run in step can exchange values without local memory."},
        {"__opencl_c_generic_address_space", "One function can take global, local and private pointers."},
        {"__opencl_c_pipes", "Kernels can pass packets through pipes."},
        {"__opencl_c_device_enqueue", "Kernels can launch kernels."},
        {"__opencl_c_program_scope_global_variables", "Variables outside functions can be written."},
        {"__opencl_c_work_group_collective_functions", "Reductions and scans over a group are built in."}};
    if (const auto found = known.find(name); found != known.end())
        return found->second;
    return name.starts_with("__")        ? "A kernel built with -cl-std=CL3.0 can test this macro."
           : name.starts_with("cl_khr_") ? "A Khronos extension, which other vendors may have too."
                                         : "Outside the standard: code that uses it may not run elsewhere.";
}

std::string numberText(std::uint64_t number, Query::Type type) {
    switch (type) {
    case Query::Type::Bytes:
        return bytesText(number);
    case Query::Type::Bits:
        return formatted("{} ({})", counted(number / 8, "byte"), counted(number, "bit"));
    case Query::Type::Hex:
        return formatted("{:#x}", number);
    case Query::Type::Megahertz:
        return grouped(number) + " MHz";
    case Query::Type::Nanoseconds:
        return grouped(number) + " ns";
    default:
        return grouped(number);
    }
}

std::string valueText(const InfoEntry& entry, const Query& query) {
    const auto symbolText = [&](const std::string& name) -> std::string {
        const auto found = std::ranges::find(query.symbols, name, &Symbol::name);
        return found == query.symbols.end() ? name : found->text;
    };
    if (!entry.error.empty())
        return "no answer: " + entry.error;
    if (const auto* flag = std::get_if<bool>(&entry.value))
        return *flag ? "yes" : "no";
    if (const auto* number = std::get_if<std::uint64_t>(&entry.value))
        return numberText(*number, query.type);
    Names parts;
    if (const auto* text = std::get_if<std::string>(&entry.value); text && !text->empty())
        parts.push_back(symbolText(*text));
    if (const auto* names = std::get_if<Names>(&entry.value))
        std::ranges::transform(*names, std::back_inserter(parts), symbolText);
    if (const auto* numbers = std::get_if<std::vector<std::uint64_t>>(&entry.value))
        std::ranges::transform(*numbers, std::back_inserter(parts), grouped);
    if (const auto* versions = std::get_if<std::vector<NamedVersion>>(&entry.value))
        for (const NamedVersion& named : *versions)
            parts.push_back(named.name + " " + named.version);
    return parts.empty() ? "none" : joined(parts, query.type == Query::Type::Extents ? " × " : ", ");
}

class Table {
public:
    explicit Table(std::size_t columns) : m_columns(columns) {}

    /// Extensions and features get a row each.
    void add(const InfoEntry& entry, std::size_t column) {
        const Query* known = findQuery(entry.key);
        const Query query =
            known
                ? *known
                : Query{.type = Query::Type::Count, .group = InfoGroup::Vendor, .label = entry.key.c_str(), .why = ""};
        if (query.group < InfoGroup::Extensions || !entry.error.empty()) {
            cell({query.group, query.label, entry.key, query.why}, column) = valueText(entry, query);
            return;
        }
        const std::string key = entry.key.substr(0, entry.key.find("_WITH_VERSION"));
        if (const auto* text = std::get_if<std::string>(&entry.value))
            for (const std::string& name : splitWords(*text))
                cell({query.group, name, key, whyOf(name)}, column) = "yes";
        if (const auto* versions = std::get_if<std::vector<NamedVersion>>(&entry.value))
            for (const auto& [name, version] : *versions)
                cell({query.group, name, key, whyOf(name)}, column) =
                    version == "1.0.0" || query.group == InfoGroup::Features ? "yes" : "yes, " + version;
    }

    void add(const ListedFormat& format, std::size_t column) {
        std::string& types = cell({InfoGroup::Formats, format.order, "clGetSupportedImageFormats",
                                   "The channel types that kernels can use with this order."},
                                  column);
        types += (types.empty() ? "" : ", ") + format.channelType +
                 (!format.write  ? " (read)"
                  : !format.read ? " (write)"
                                 : "");
    }

    std::vector<InfoRow> take() {
        std::ranges::stable_sort(m_rows, {}, &InfoRow::group);
        return std::move(m_rows);
    }

private:
    std::string& cell(InfoRow row, std::size_t column) {
        const auto [entry, isNew] = m_indexOf.try_emplace(row.key + " " + row.label, m_rows.size());
        if (isNew)
            m_rows.emplace_back(std::move(row)).values.resize(m_columns);
        return m_rows[entry->second].values[column];
    }

    std::size_t m_columns;
    std::vector<InfoRow> m_rows;
    std::map<std::string, std::size_t> m_indexOf;
};

std::string markdownText(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        if (std::string_view("\\`*|<>[]&#").find(c) != std::string_view::npos ||
            (c == '_' && (escaped.empty() || !std::isalnum(static_cast<unsigned char>(escaped.back())))))
            escaped += '\\';
        escaped += c == '\n' || c == '\r' ? ' ' : c;
    }
    return escaped;
}

} // namespace

bool InfoRow::differs() const {
    return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
}

bool InfoRow::matches(std::string_view words) const {
    const std::string text = lowered(joined({label, key, why, joined(values), nameOf(group)}, " "));
    return std::ranges::all_of(splitWords(lowered(words)),
                               [&](const std::string& word) { return text.find(word) != std::string::npos; });
}

std::vector<InfoRow> infoRows(const std::vector<ListedDevice>& things) {
    Table table(things.size());
    for (std::size_t column = 0; column < things.size(); ++column) {
        for (const InfoEntry& entry : things[column].info)
            table.add(entry, column);
        for (const ListedFormat& format : things[column].imageFormats)
            table.add(format, column);
    }
    return table.take();
}

std::vector<InfoRow> infoRows(const LiveObject& object) {
    std::vector<InfoRow> rows = infoRows({ListedDevice{.info = object.info}});
    for (InfoRow& row : rows)
        if (const auto* bytes = findAnswer<std::uint64_t>(object.info, row.key);
            bytes && row.key.starts_with("CL_MEM_") && (row.key.ends_with("SIZE") || row.key.ends_with("OFFSET")))
            row.values[0] = row.key == "CL_MEM_SIZE" && object.guardBytes > 0
                                ? grouped(*bytes - object.guardBytes) + " + guard"
                                : counted(*bytes, "byte");
    if (!object.svmOrigin.empty())
        rows.push_back({InfoGroup::Identity,
                        "Pointer from",
                        "clSVMAlloc",
                        "Shared virtual memory is a plain pointer, about which a driver answers no query. The size "
                        "includes the guard.",
                        {object.svmOrigin}});
    std::size_t index = 0;
    for (const std::string& argument : object.arguments)
        rows.push_back({InfoGroup::Identity,
                        formatted("Argument {}", index++),
                        "clGetKernelArgInfo",
                        "Drivers give typedefs by name.",
                        {argument}});
    return rows;
}

std::vector<InfoRow> summaryRows(const ListedDevice& device) {
    const std::vector<InfoRow> all = infoRows({device});
    std::vector<InfoRow> rows;
    for (const std::string& word :
         splitWords("TYPE VERSION OPENCL_C_VERSION MAX_COMPUTE_UNITS GLOBAL_MEM_SIZE LOCAL_MEM_SIZE "
                    "MAX_WORK_GROUP_SIZE MEM_BASE_ADDR_ALIGN fp16 fp64 IMAGE_SUPPORT QUEUE_PROPERTIES")) {
        if (word.starts_with("fp")) {
            const bool has = std::ranges::count(all, "cl_khr_" + word, &InfoRow::label) > 0;
            rows.push_back({.label = word, .why = whyOf("cl_khr_" + word), .values = {has ? "yes" : "no"}});
        } else if (const auto row = std::ranges::find(all, "CL_DEVICE_" + word, &InfoRow::key); row != all.end()) {
            std::string& value = rows.emplace_back(*row).values[0];
            const Names words = splitWords(value);
            if (const std::size_t at = word == "VERSION" ? 1 : 2;
                word.ends_with("VERSION") && words.size() > at && value.starts_with("OpenCL"))
                value = words[at];
            if (const auto* versions =
                    findAnswer<std::vector<NamedVersion>>(device.info, "CL_DEVICE_OPENCL_C_ALL_VERSIONS");
                word == "OPENCL_C_VERSION" && versions && !versions->empty())
                if (const std::string newest =
                        std::ranges::max(*versions, {}, &NamedVersion::version).version.substr(0, 3);
                    newest > value)
                    value += ", up to " + newest;
            if (word == "MEM_BASE_ADDR_ALIGN")
                value = counted(device.summary.alignmentBytes, "byte");
        }
    }
    return rows;
}

std::string markdownOf(const std::vector<std::string>& titles, const std::vector<InfoRow>& rows) {
    const auto line = [](const std::string& label, const Names& values, const std::string& key) {
        std::string text = "| " + markdownText(label);
        for (const std::string& value : values)
            text += " | " + markdownText(value);
        return text + " | " + markdownText(key) + " |\n";
    };
    std::string text;
    std::optional<InfoGroup> group;
    for (const InfoRow& row : rows) {
        if (std::exchange(group, row.group) != row.group)
            text += formatted("\n### {}\n\n{}{}", nameOf(row.group), line("Property", titles, "Query"),
                              line("---", Names(titles.size(), "---"), "---"));
        text += line(row.label, row.values, row.key);
    }
    return text;
}

std::string markdownOf(const DeviceListing& listing) {
    std::string text;
    for (const ListedPlatform& platform : listing.platforms) {
        text += formatted("# {}\n{}\n", markdownText(platform.name),
                          markdownOf({"Value"}, infoRows({ListedDevice{.info = platform.info}})));
        for (const ListedDevice& device : platform.devices)
            text +=
                formatted("## {}\n{}\n", markdownText(device.summary.name), markdownOf({"Value"}, infoRows({device})));
    }
    return text;
}

} // namespace clwb
