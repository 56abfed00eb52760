#include "core/authoring/image_kind.h"

namespace clwb {

ImageKind kindOf(const ImageSpec& image) {
    const auto given = [](const Expr& side) -> std::uint64_t { return side.empty() ? 0 : 1; };
    return ImageShape{{}, 1, given(image.height), given(image.depth), given(image.layers)}.kind();
}

void setKind(ImageSpec& image, ImageKind kind) {
    using enum ImageKind;
    const Expr slices = !image.depth.empty() ? image.depth : !image.layers.empty() ? image.layers : "4";
    if (kind == OneD || kind == OneDArray)
        image.height.clear();
    else if (image.height.empty())
        image.height = image.width;
    image.depth = kind == ThreeD ? slices : Expr();
    image.layers = kind == OneDArray || kind == TwoDArray ? slices : Expr();
}

} // namespace clwb
