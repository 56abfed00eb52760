#include "core/model/buffer_spec.h"

namespace clwb {

Extent* BufferSpec::extent() {
    return match(
        memory, [](ArraySpec& array) { return &array.extent; },
        [](StructArraySpec& structs) { return &structs.extent; }, [](SubBufferSpec& region) { return &region.extent; },
        [](ImageSpec&) -> Extent* { return nullptr; });
}

} // namespace clwb
