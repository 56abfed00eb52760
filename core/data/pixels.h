#pragma once

#include "core/data/png_file.h"
#include "core/data/stored_array.h"

namespace clwb {

// Between a picture's samples and a buffer's scalars. `channels` has one letter for each scalar of a pixel: R, G, B, A,
// or Y for grey.

/// The channels of a plain buffer with this many scalars for each pixel, from 1 to 4.
std::string usualChannels(std::uint64_t count);

/// The picture's samples in these channels. A missing alpha is opaque. Throws std::runtime_error if that would drop
/// colour or transparency, unless `mayDrop`.
StoredArray samplesOf(Picture picture, std::string channels, bool mayDrop);

/// Samples scaled so that white is 1 in a float type, and the highest value in an integer type.
StoredArray normalizedSamples(const StoredArray& samples, ScalarKind kind);

/// uchars and ushorts stay as they are. Other types get 8 bits, in which black is 0 and white is 1 for floats and 255
/// for integers; that range widens to hold every finite value. Scalars of a pixel beyond its channels are left out.
Picture pictureOf(const StoredArray& values, std::uint64_t width, std::uint64_t height, const std::string& channels);

} // namespace clwb
