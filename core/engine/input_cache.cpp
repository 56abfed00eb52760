#include "core/engine/input_cache.h"

#include "core/base/format.h"
#include "core/host/c_generator.h"

#include <algorithm>

namespace clwb {

std::string valuesKey(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target,
                      const std::vector<DataFile>& files) {
    std::string key = formatted(" {} {}", static_cast<int>(values.kind), values.seed);
    for (const Number& number : values.numbers)
        key += (number.isInteger() ? " " : " real ") + number.text();
    if (values.kind == PlannedValues::Kind::Compiled) {
        const GeneratedCode code = generateC(plan, values, target);
        key += code.source;
        for (const std::uint64_t bits : code.params)
            key += formatted(" {}", bits);
        for (const std::size_t input : values.inputs) // the code knows them only by their order
            key += formatted(" reads {}", input);
    }
    if (const auto file = std::ranges::find(files, values.file, &DataFile::name); file != files.end())
        key += formatted(" {}\n{}\n{}\n{} {} {}", file->key, file->name, values.reading.array, values.reading.column,
                         values.reading.columnIndex ? std::to_string(*values.reading.columnIndex) : "",
                         values.reading.offsetBytes) +
               (values.reading.converts ? " converted" : "");
    return key;
}

std::string fillKey(const Setup& setup, std::size_t root, const std::vector<DataFile>& files) {
    const Plan& plan = setup.plan;
    if (!plan.buffers[root].ownsMemory())
        return {};
    std::string key = formatted("guard {}", setup.guardElements[root]);
    std::vector<std::size_t> parts = plan.fieldsOf(root);
    parts.push_back(root);
    for (const std::size_t part : parts) {
        const PlannedBuffer& buffer = plan.buffers[part];
        key += formatted("\n{} {} {} {}:", buffer.name, buffer.type.name(), buffer.count, buffer.fieldOffsetBytes);
        if (const ImageShape* image = buffer.image()) // which decides how a picture's channels are laid out
            key += formatted(" {} {} {}", nameOf(image->format.order), nameOf(image->format.channelType), image->width);
        for (const std::uint64_t length : buffer.shape)
            key += formatted(" {} ×", length);
        key += valuesKey(plan, buffer.fill, buffer, files);
    }
    return key;
}

} // namespace clwb
