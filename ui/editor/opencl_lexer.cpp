#include "ui/editor/opencl_lexer.h"

#include "core/base/element_type.h"
#include "ui/style/theme.h"

#include <Qsci/qsciscintilla.h>

namespace clwb::ui {
namespace {

constexpr const char* keywordList =
    "break case const continue default do else enum extern for goto if inline restrict return sizeof static struct "
    "switch typedef union volatile while true false __attribute__ kernel __kernel global __global local __local "
    "constant __constant private __private generic __generic read_only __read_only write_only __write_only read_write "
    "__read_write pipe";

std::string typeList() {
    return joined(ElementType::allNames(), " ") +
           " void bool signed unsigned size_t ptrdiff_t intptr_t uintptr_t image1d_t image1d_array_t image1d_buffer_t "
           "image2d_t image2d_array_t image2d_depth_t image3d_t sampler_t event_t queue_t ndrange_t clk_event_t "
           "cl_mem_fence_flags atomic_int atomic_uint atomic_long atomic_ulong atomic_float atomic_double atomic_flag "
           "memory_order memory_scope";
}

std::string builtInList() {
    std::string list =
        "barrier mem_fence read_mem_fence write_mem_fence printf prefetch async_work_group_copy "
        "async_work_group_strided_copy wait_group_events vec_step shuffle shuffle2 select bitselect any all "
        "acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh cospi erf "
        "erfc "
        "exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ilogb ldexp lgamma lgamma_r log "
        "log2 "
        "log10 log1p logb mad maxmag minmag modf nan nextafter pow pown powr remainder remquo rint rootn round rsqrt "
        "sin "
        "sincos sinh sinpi sqrt tan tanh tanpi tgamma trunc abs abs_diff add_sat hadd rhadd clamp clz ctz mad_hi "
        "mad_sat "
        "max min mul_hi rotate sub_sat upsample popcount mad24 mul24 degrees mix radians step smoothstep sign cross "
        "dot "
        "distance length normalize fast_distance fast_length fast_normalize isequal isnotequal isgreater "
        "isgreaterequal "
        "isless islessequal islessgreater isfinite isinf isnan isnormal isordered isunordered signbit "
        "reqd_work_group_size work_group_size_hint vec_type_hint NAN INFINITY MAXFLOAT M_PI M_PI_F M_E M_E_F FLT_MAX "
        "FLT_MIN FLT_EPSILON INT_MAX INT_MIN UINT_MAX";
    const auto add = [&list](std::string_view prefixes, std::string_view endings) {
        for (const std::string& prefix : splitWords(prefixes))
            for (const std::string& ending : splitWords(endings))
                list.append(" ").append(prefix).append(ending);
    };
    add("get_", "work_dim global_size global_id global_offset global_linear_id local_size local_id local_linear_id "
                "enqueued_local_size num_groups group_id sub_group_size sub_group_id sub_group_local_id num_sub_groups "
                "image_width image_height image_depth image_dim image_channel_order image_channel_data_type");
    add("native_ half_", "cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt tan");
    add("atomic_ atom_ atomic_fetch_", "add sub xchg inc dec cmpxchg min max and or xor");
    add("atomic_", "load store init exchange compare_exchange_strong compare_exchange_weak work_item_fence");
    add("work_group_ sub_group_",
        "barrier all any broadcast reduce_add reduce_min reduce_max scan_inclusive_add scan_exclusive_add");
    add("vload vstore vload_half vstore_half", "2 3 4 8 16");
    add("vload vstore", "_half");
    add("read_image write_image", "f i ui h");
    add("CLK_",
        "LOCAL_MEM_FENCE GLOBAL_MEM_FENCE NORMALIZED_COORDS_TRUE NORMALIZED_COORDS_FALSE ADDRESS_NONE "
        "ADDRESS_CLAMP ADDRESS_CLAMP_TO_EDGE ADDRESS_REPEAT ADDRESS_MIRRORED_REPEAT FILTER_NEAREST FILTER_LINEAR");
    for (const std::string& type : ElementType::allNames()) {
        add("as_ convert_", type);
        add("convert_" + type, "_sat _rte _rtz _rtp _rtn _sat_rte");
    }
    return list;
}

/// OpenCL C has no raw strings, so one is the wrapper around a host's kernel. Scintilla's lexer goes on in the style
/// that ends the line before, so the code gets its colours once the rest of the opening line is plain.
void colourInsideRawStrings(QsciScintilla& editor) {
    using Sci = QsciScintillaBase;
    const long firstRow = editor.SendScintilla(Sci::SCI_GETFIRSTVISIBLELINE);
    const long lastLine =
        editor.SendScintilla(Sci::SCI_DOCLINEFROMVISIBLE, firstRow + editor.SendScintilla(Sci::SCI_LINESONSCREEN) + 1);
    const auto endOf = [&](long line) {
        return line + 1 < editor.lines() ? editor.SendScintilla(Sci::SCI_POSITIONFROMLINE, line + 1)
                                         : long{editor.length()};
    };
    const auto isRaw = [&](long at) {
        return editor.SendScintilla(Sci::SCI_GETSTYLEAT, at) == QsciLexerCPP::RawString;
    };
    for (long line = editor.SendScintilla(Sci::SCI_DOCLINEFROMVISIBLE, firstRow); line <= lastLine; ++line) {
        long start = endOf(line);
        if (!isRaw(start - 1))
            continue;
        while (start > 0 && isRaw(start - 1))
            --start;
        line = editor.SendScintilla(Sci::SCI_LINEFROMPOSITION, start);
        editor.SendScintilla(Sci::SCI_STARTSTYLING, start);
        editor.SendScintilla(Sci::SCI_SETSTYLING, endOf(line) - start, long{QsciLexerCPP::Default});
        editor.SendScintilla(Sci::SCI_COLOURISE, endOf(line), endOf(lastLine));
    }
}

} // namespace

void OpenClLexer::setEditor(QsciScintilla* editor) {
    QsciLexerCPP::setEditor(editor);
    disconnect(m_repainting);
    if (editor)
        m_repainting =
            connect(editor, &QsciScintillaBase::SCN_PAINTED, this, [editor] { colourInsideRawStrings(*editor); });
}

const char* OpenClLexer::keywords(int set) const {
    static const std::string types = typeList(), builtIns = builtInList();
    return set == 1 ? keywordList : set == 2 ? types.c_str() : set == 4 ? builtIns.c_str() : nullptr;
}

void OpenClLexer::applyTheme(const QFont& font) {
    const Colors& c = colors();
    setDefaultPaper(c.base);
    setDefaultColor(c.text);
    setDefaultFont(font);
    const std::map<int, QColor> special{{Keyword, c.keyword},           {typeStyle, c.type},
                                        {builtInStyle, c.builtIn},      {Number, c.number},
                                        {DoubleQuotedString, c.string}, {SingleQuotedString, c.string},
                                        {PreProcessor, c.preprocessor}};
    for (int style = Default; style <= EscapeSequence; ++style) {
        const bool isComment = description(style).contains("comment", Qt::CaseInsensitive) ||
                               style == CommentDocKeyword || style == CommentDocKeywordError;
        setColor(isComment ? c.muted : special.contains(style) ? special.at(style) : c.text, style);
        setPaper(c.base, style);
        setFont(font, style);
    }
}

} // namespace clwb::ui
