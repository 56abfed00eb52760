#include "core/data/pixels.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

namespace clwb {
namespace {

/// One pixel, with its samples in the order of `channelLetters`.
using Pixel = std::array<unsigned, 5>;
constexpr std::string_view channelLetters = "RGBAY";

bool hasChannel(std::string_view channels, char letter) {
    return channels.find(letter) != channels.npos;
}

Pixel pixelAt(const Picture& picture, std::uint64_t index, std::size_t sampleBytes, unsigned white) {
    Pixel stored{};
    for (unsigned channel = 0; channel < picture.channels; ++channel)
        std::memcpy(&stored[channel], &picture.samples[(index * picture.channels + channel) * sampleBytes],
                    sampleBytes);
    const unsigned alpha = picture.channels % 2 == 0 ? stored[picture.channels - 1] : white;
    if (picture.channels < 3)
        return {stored[0], stored[0], stored[0], alpha, stored[0]};
    const unsigned luma = (299 * stored[0] + 587 * stored[1] + 114 * stored[2] + 500) / 1000; // ITU-R BT.601
    return {stored[0], stored[1], stored[2], alpha, luma};
}

/// What these channels cannot keep of the pixel, or null.
const char* droppedPart(const Pixel& pixel, std::string_view channels, unsigned white) {
    const auto [red, green, blue, alpha, luma] = pixel;
    if (alpha != white && !hasChannel(channels, 'A'))
        return "transparency";
    const bool isGrey = red == green && green == blue;
    return isGrey || hasChannel(channels, 'B') || (hasChannel(channels, 'G') && blue == 0) ? nullptr : "colour";
}

std::string stretchedToBytes(const StoredArray& values) {
    const auto at = [&](std::uint64_t index) {
        std::array<std::byte, 8> scalar{};
        values.read(index, 1, scalar.data());
        return loadScalar(values.kind, scalar.data()).real() / 2; // so that no difference overflows
    };
    double low = 0, high = isFloating(values.kind) ? 0.5 : 127.5;
    for (std::uint64_t i = 0; i < values.scalars; ++i) {
        if (const double value = at(i); std::isfinite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    std::string levels(values.scalars, '\0');
    for (std::uint64_t i = 0; i < values.scalars; ++i)
        if (const double value = at(i); std::isfinite(value))
            levels[i] = static_cast<char>(std::lround((value - low) / (high - low) * 255));
    return levels;
}

} // namespace

std::string usualChannels(std::uint64_t count) {
    return count == 1 ? "Y" : std::string(channelLetters.substr(0, std::min<std::uint64_t>(count, 4)));
}

StoredArray samplesOf(Picture picture, std::string channels, bool mayDrop) {
    if (channels == "A" && picture.channels % 2 == 1)
        channels = "Y";
    if (channels == "RG" && picture.channels == 2)
        channels = "YA";
    if (channels == (picture.channels == 2 ? "YA" : usualChannels(picture.channels)))
        return StoredArray::packed(picture.kind, std::move(picture.samples));
    const std::size_t sampleBytes = sizeOf(picture.kind);
    const auto white = static_cast<unsigned>(highestOf(picture.kind));
    std::string samples;
    samples.reserve(picture.width * picture.height * channels.size() * sampleBytes);
    for (std::uint64_t index = 0; index < picture.width * picture.height; ++index) {
        const Pixel pixel = pixelAt(picture, index, sampleBytes, white);
        if (const char* dropped = mayDrop ? nullptr : droppedPart(pixel, channels, white))
            throw std::runtime_error(std::string("it has ") + dropped +
                                     ", for which the pixels have no channel: use four channels, or drop it with "
                                     "\"convert\": true");
        for (const char letter : channels)
            samples.append(reinterpret_cast<const char*>(&pixel[channelLetters.find(letter)]), sampleBytes);
    }
    return StoredArray::packed(picture.kind, std::move(samples));
}

StoredArray normalizedSamples(const StoredArray& samples, ScalarKind kind) {
    const auto white = static_cast<std::size_t>(highestOf(samples.kind));
    const std::size_t sampleBytes = sizeOf(samples.kind), scalarBytes = sizeOf(kind);
    std::vector<std::byte> levels((white + 1) * scalarBytes);
    for (std::size_t level = 0; level <= white; ++level) {
        const double unit = static_cast<double>(level) / static_cast<double>(white);
        storeScalar(kind, isFloating(kind) ? unit : std::round(unit * static_cast<double>(highestOf(kind))),
                    &levels[level * scalarBytes]);
    }
    std::string scaled(samples.scalars * scalarBytes, '\0');
    for (std::uint64_t i = 0; i < samples.scalars; ++i) {
        std::size_t level = 0;
        std::memcpy(&level, &samples.bytes.view[i * sampleBytes], sampleBytes);
        std::memcpy(&scaled[i * scalarBytes], &levels[level * scalarBytes], scalarBytes);
    }
    return StoredArray::packed(kind, std::move(scaled));
}

Picture pictureOf(const StoredArray& values, std::uint64_t width, std::uint64_t height, const std::string& channels) {
    const bool isExact = values.kind == ScalarKind::UChar || values.kind == ScalarKind::UShort;
    const std::string levels = isExact ? values.all() : stretchedToBytes(values);
    std::string written = channels;
    if (hasChannel(channels, 'R'))
        written = hasChannel(channels, 'A') ? "RGBA" : "RGB";
    Picture picture{width, height, static_cast<unsigned>(written.size()), isExact ? values.kind : ScalarKind::UChar};
    const std::size_t sampleBytes = sizeOf(picture.kind), lanes = values.scalars / (width * height);
    picture.samples.resize(width * height * written.size() * sampleBytes);
    for (std::size_t channel = 0; channel < written.size(); ++channel) {
        const std::size_t lane = channels.find(written[channel]);
        for (std::uint64_t pixel = 0; lane != channels.npos && pixel < width * height; ++pixel)
            std::memcpy(&picture.samples[(pixel * written.size() + channel) * sampleBytes],
                        &levels[(pixel * lanes + lane) * sampleBytes], sampleBytes);
    }
    return picture;
}

} // namespace clwb
