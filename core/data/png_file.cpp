#include "core/data/png_file.h"

#include <png.h>

#include <csetjmp>
#include <stdexcept>

namespace clwb {
namespace {

/// libpng's state for reading or writing one file.
class PngSession {
public:
    enum class Direction { Read, Write };

    explicit PngSession(Direction direction) : m_direction(direction) {
        const auto create = direction == Direction::Read ? png_create_read_struct : png_create_write_struct;
        png = create(PNG_LIBPNG_VER_STRING, this, onError, [](png_structp, png_const_charp) {});
        info = png_create_info_struct(png);
        if (!info)
            throw std::bad_alloc();
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }
    ~PngSession() {
        if (m_direction == Direction::Read)
            png_destroy_read_struct(&png, &info, nullptr);
        else
            png_destroy_write_struct(&png, &info);
    }
    PngSession(const PngSession&) = delete;
    PngSession& operator=(const PngSession&) = delete;

    /// libpng leaves `calls` by longjmp when it fails, so they must have no variable with a destructor.
    template <class Calls>
    void attempt(const Calls& calls) {
        if (setjmp(png_jmpbuf(png)) != 0) // NOLINT(cert-err52-cpp)
            throw std::runtime_error((m_direction == Direction::Read ? "it is damaged: " : "") + m_error);
        calls();
    }

    png_structp png = nullptr;
    png_infop info = nullptr;

private:
    [[noreturn]] static void onError(png_structp failed, png_const_charp message) {
        static_cast<PngSession*>(png_get_error_ptr(failed))->m_error = message;
        png_longjmp(failed, 1);
    }

    Direction m_direction;
    std::string m_error;
};

/// `rest` must outlive the session's reading.
Picture beginReading(PngSession& session, std::string_view& rest) {
    if (!rest.starts_with("\x89PNG"))
        throw std::runtime_error("it is no PNG file, whatever its name says: save it as PNG");
    png_set_read_fn(session.png, &rest, [](png_structp png, png_bytep to, std::size_t count) {
        auto& unread = *static_cast<std::string_view*>(png_get_io_ptr(png));
        if (count > unread.size())
            png_error(png, "it is cut short");
        unread.remove_prefix(unread.copy(reinterpret_cast<char*>(to), count));
    });
    session.attempt([&] {
        // This skips texts and colour profiles, which may be compressed too.
        png_set_keep_unknown_chunks(session.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_read_info(session.png, session.info);
    });
    const int type = png_get_color_type(session.png, session.info);
    const bool hasAlpha =
        (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(session.png, session.info, PNG_INFO_tRNS) != 0;
    return {png_get_image_width(session.png, session.info), png_get_image_height(session.png, session.info),
            ((type & PNG_COLOR_MASK_COLOR) != 0 ? 3U : 1U) + (hasAlpha ? 1U : 0U),
            png_get_bit_depth(session.png, session.info) == 16 ? ScalarKind::UShort : ScalarKind::UChar};
}

std::size_t rowBytesOf(const Picture& picture) {
    return picture.width * picture.channels * sizeOf(picture.kind);
}

} // namespace

Picture readPngHeader(std::string_view file) {
    PngSession session(PngSession::Direction::Read);
    return beginReading(session, file);
}

Picture readPng(std::string_view file) {
    PngSession session(PngSession::Direction::Read);
    Picture picture = beginReading(session, file);
    const std::size_t rowBytes = rowBytesOf(picture);
    picture.samples.resize(rowBytes * picture.height);
    session.attempt([&] {
        png_set_expand(session.png);
        png_set_swap(session.png);
        const int passes = png_set_interlace_handling(session.png);
        png_read_update_info(session.png, session.info);
        if (png_get_rowbytes(session.png, session.info) != rowBytes)
            png_error(session.png, "its transparency does not suit its colours");
        for (int pass = 0; pass < passes; ++pass)
            for (std::size_t y = 0; y < picture.height; ++y)
                png_read_row(session.png, reinterpret_cast<png_bytep>(&picture.samples[y * rowBytes]), nullptr);
        png_read_end(session.png, nullptr);
    });
    return picture;
}

std::string pngOf(const Picture& picture) {
    constexpr std::array types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    if (picture.width > PNG_UINT_31_MAX || picture.height > PNG_UINT_31_MAX)
        throw std::runtime_error("the picture is too large");
    PngSession session(PngSession::Direction::Write);
    std::string file;
    const auto append = [](png_structp png, png_bytep bytes, std::size_t count) {
        static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(bytes), count);
    };
    png_set_write_fn(session.png, &file, append, [](png_structp) {});
    session.attempt([&] {
        png_set_IHDR(session.png, session.info, static_cast<png_uint_32>(picture.width),
                     static_cast<png_uint_32>(picture.height), picture.kind == ScalarKind::UShort ? 16 : 8,
                     types.at(picture.channels - 1), PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                     PNG_FILTER_TYPE_DEFAULT);
        png_write_info(session.png, session.info);
        png_set_swap(session.png);
        for (std::size_t y = 0; y < picture.height; ++y)
            png_write_row(session.png, reinterpret_cast<png_const_bytep>(&picture.samples[y * rowBytesOf(picture)]));
        png_write_end(session.png, nullptr);
    });
    return file;
}

} // namespace clwb
