#include "core/instrument/additions.h"

#include "core/base/text.h"
#include "core/instrument/device_layout.h"
#include "core/report/diagnostic.h"

#include <utility>

namespace clwb::instrumenting {

Additions::Additions(const ProgramIndex& program, Purpose purpose)
    : kernel{.name = program.kernel().name,
             .sites = {Site{}},
             .objects = {{"an unknown object"}, {"a null pointer"}},
             .purpose = purpose},
      valueTypes(program.types, kernel.outline.types), m_program(program) {}

std::size_t Additions::addSite(const SyntaxNode& node, Site site) {
    constexpr std::size_t longestText = 60;
    if (kernel.sites.size() + 1 >= device_layout::mostSites)
        refuse(Code::NoSanitizer, {}, "the kernel has more than a million places to check, which is the limit");
    const SourceLine line = m_program.lineOf(node);
    site.file = line.file;
    site.line = line.line;
    site.text = joined(splitWords(m_program.textOf(node).substr(0, 8 * longestText)), " ");
    if (site.text.size() > longestText)
        site.text = site.text.substr(0, longestText) + "…";
    kernel.sites.push_back(std::move(site));
    return kernel.sites.size() - 1;
}

void Additions::addUnchecked(const SyntaxNode& node, const std::string& why) {
    addSite(node, {.kind = SiteKind::Unchecked, .name = why});
}

void Additions::addUncheckedAccess(const SyntaxNode& node, const std::string& why) {
    addSite(node, {.kind = SiteKind::Unchecked, .name = why, .writes = true});
}

std::size_t Additions::objectOf(const SyntaxNode& declaration, std::optional<std::size_t> parameter) {
    // A pointer parameter's address may be taken too, and then it is an object besides the one that it points to.
    if (const auto known = m_objects.find(&declaration); known != m_objects.end() && !parameter)
        return known->second;
    if (kernel.objects.size() + 1 >= device_layout::mostObjects)
        refuse(Code::NoSanitizer, {},
               "the kernel has more than 4,000 arrays, variables and pointer arguments, which is the limit");
    Type type = parameter ? m_program.types.targetOf(declaration) : m_program.types.of(declaration);
    MemoryObject object{declaration.name, type.space, parameter, 0, parameter ? 0U : 1U};
    if (records())
        object.type = valueTypes.indexOf(type);
    if (parameter && m_program.types.of(declaration).isImage())
        object = {declaration.name, AddressSpace::Global, parameter, 1};
    for (const std::uint64_t length : std::exchange(type.dimensions, {}))
        object.elements *= length;
    if (const auto size = m_program.types.sizeOf(type); size && size->isExact)
        object.elementBytes = size->bytes;
    kernel.objects.push_back(object);
    if (!parameter)
        m_objects[&declaration] = kernel.objects.size() - 1;
    return kernel.objects.size() - 1;
}

void Additions::needScratch(AddressSpace space, std::uint64_t bytes) {
    std::uint64_t& room = m_scratchBytes[space == AddressSpace::Generic ? AddressSpace::Global : space];
    room = std::max(room, bytes);
}

std::uint64_t Additions::scratchBytes(AddressSpace space) const {
    const auto found = m_scratchBytes.find(space);
    return found == m_scratchBytes.end() ? 0 : found->second;
}

std::string qualifierOf(AddressSpace space) {
    return "__" + nameOf(space);
}

} // namespace clwb::instrumenting
