#include "core/engine/input_cache.h"

#include "core/base/format.h"
#include "core/host/c_generator.h"

#include <algorithm>

namespace clwb {

std::string fillKey(const Setup& setup, std::size_t root, const std::vector<DataFile>& files) {
    const Plan& plan = setup.plan;
    if (!plan.buffers[root].ownsMemory())
        return {};
    std::string key = formatted("guard {}", setup.guardElements[root]);
    std::vector<std::size_t> parts = plan.fieldsOf(root);
    parts.push_back(root);
    for (const std::size_t part : parts) {
        const PlannedBuffer& buffer = plan.buffers[part];
        const PlannedValues& fill = buffer.fill;
        key += formatted("\n{} {} {} {} {} {}:", buffer.name, buffer.type.name(), buffer.count, buffer.fieldOffsetBytes,
                         static_cast<int>(fill.kind), fill.seed);
        if (const ImageShape* image = buffer.image()) // which decides how a picture's channels are laid out
            key += formatted(" {} {} {}", nameOf(image->format.order), nameOf(image->format.channelType), image->width);
        for (const std::uint64_t length : buffer.shape)
            key += formatted(" {} ×", length);
        for (const Number& number : fill.numbers)
            key += (number.isInteger() ? " " : " real ") + number.text();
        if (fill.kind == PlannedValues::Kind::Compiled) {
            const GeneratedCode code = generateC(plan, fill, buffer);
            key += code.source;
            for (const std::uint64_t bits : code.params)
                key += formatted(" {}", bits);
        }
        if (const auto file = std::ranges::find(files, fill.file, &DataFile::name); file != files.end())
            key += formatted(" {}\n{}\n{}\n{} {} {}", file->key, file->name, fill.reading.array, fill.reading.column,
                             fill.reading.columnIndex ? std::to_string(*fill.reading.columnIndex) : "",
                             fill.reading.offsetBytes) +
                   (fill.reading.converts ? " converted" : "");
    }
    return key;
}

} // namespace clwb
