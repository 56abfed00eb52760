#pragma once

#include "core/base/element_type.h"

#include <algorithm>
#include <vector>

namespace clwb {

// OpenCL's names for images and samplers, without the CL_, CL_ADDRESS_ and CL_FILTER_ prefixes.

enum class ChannelOrder { R, A, RG, RA, RGBA, BGRA, ARGB, Intensity, Luminance };
constexpr auto namesOf(ChannelOrder) {
    return std::array{"R", "A", "RG", "RA", "RGBA", "BGRA", "ARGB", "INTENSITY", "LUMINANCE"};
}

enum class ChannelType { SNorm8, SNorm16, UNorm8, UNorm16, Int8, Int16, Int32, UInt8, UInt16, UInt32, Half, Float };
constexpr auto namesOf(ChannelType) {
    return std::array{"SNORM_INT8",     "SNORM_INT16",    "UNORM_INT8",   "UNORM_INT16",
                      "SIGNED_INT8",    "SIGNED_INT16",   "SIGNED_INT32", "UNSIGNED_INT8",
                      "UNSIGNED_INT16", "UNSIGNED_INT32", "HALF_FLOAT",   "FLOAT"};
}

struct ImageFormat {
    ChannelOrder order = ChannelOrder::RGBA;
    ChannelType channelType = ChannelType::Float;

    /// One pixel as it is stored, which is how fills and results see it: UNORM_INT8 runs from 0 to 255.
    ElementType pixelType() const {
        using enum ScalarKind;
        constexpr std::array scalars{Char, Short, UChar, UShort, Char, Short, Int, UChar, UShort, UInt, Half, Float};
        constexpr std::array lanes{1U, 1U, 2U, 2U, 4U, 4U, 4U, 1U, 1U};
        return {scalars[static_cast<std::size_t>(channelType)], lanes[static_cast<std::size_t>(order)]};
    }
    bool operator==(const ImageFormat&) const = default;
};

/// The names are those of the types in OpenCL C.
enum class ImageKind { OneD, OneDArray, TwoD, TwoDArray, ThreeD };
constexpr auto namesOf(ImageKind) {
    return std::array{"image1d_t", "image1d_array_t", "image2d_t", "image2d_array_t", "image3d_t"};
}

struct ImageShape {
    ImageFormat format;
    std::uint64_t width = 0;
    std::uint64_t height = 0; ///< 0 for a 1-D image
    std::uint64_t depth = 0;  ///< 0 unless it is a 3-D image
    std::uint64_t layers = 0; ///< 0 unless it is an array of images

    ImageKind kind() const {
        using enum ImageKind;
        if (height == 0)
            return layers > 0 ? OneDArray : OneD;
        return depth > 0 ? ThreeD : layers > 0 ? TwoDArray : TwoD;
    }
    /// One size for each coordinate that a kernel gives, with the layers last.
    std::vector<std::uint64_t> sizes() const {
        std::vector<std::uint64_t> all{width, height, depth, layers};
        std::erase(all, 0);
        return all;
    }
    std::uint64_t rows() const { return std::max<std::uint64_t>(1, height); }
    /// The slices of a volume or the images of an array, which lie one after another.
    std::uint64_t slices() const { return std::max<std::uint64_t>({1, depth, layers}); }

    bool operator==(const ImageShape&) const = default;
};

enum class Addressing { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };
constexpr auto namesOf(Addressing) {
    return std::array{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
}

enum class Filter { Nearest, Linear };
constexpr auto namesOf(Filter) {
    return std::array{"NEAREST", "LINEAR"};
}

struct SamplerSpec {
    bool normalized = false;
    Addressing addressing = Addressing::ClampToEdge;
    Filter filter = Filter::Nearest;

    bool operator==(const SamplerSpec&) const = default;
};

} // namespace clwb
