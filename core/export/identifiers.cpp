#include "core/export/identifiers.h"

#include "core/base/text.h"
#include "core/export/helpers.h"

#include <algorithm>
#include <string_view>

namespace clwb::exporting {
namespace {

constexpr std::string_view reservedInBoth =
    "i check context device doubts guards mapped program queue trial main run_steps call_reference";

constexpr std::string_view reservedInPython =
    "False None True and as assert async await break class continue def del elif else except finally for from global "
    "if import in is lambda nonlocal not or pass raise return try while with yield "
    "abs argument bool cl float int math max min np range";

constexpr std::string_view reservedInCpp =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int "
    "long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template this "
    "thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t "
    "while xor xor_eq argument cl std int64_t uint64_t size_t "
    // Macros of the C library.
    "alloca assert errno i386 linux math_errhandling offsetof stderr stdin stdout unix BIG_ENDIAN BUFSIZ BYTE_ORDER "
    "CSIGNAL HUGE_VAL INFINITY LITTLE_ENDIAN MAXFLOAT NAN NFDBITS NULL NZERO SNAN WEOF WEXITED WNOHANG WSTOPPED "
    "WNOWAIT WCONTINUED WUNTRACED HUGE_VALF HUGE_VALL SNANF SNANL P_tmpdir";

/// Whether the name looks like one of the C library's macros, such as EINVAL, LINE_MAX or CLOCK_REALTIME.
bool mayBeMacro(const std::string& name) {
    for (const std::string& prefix : splitWords("CL_ cl_ M_ FP_ LC_ SEEK_ CLOCK CLONE_ SCHED_ PTHREAD_ EXIT_ ADJ_ STA_ "
                                                "MOD_ TIME_ TIMER_ ATOMIC_ SYS_ FD_ NL_ BC_ F_ L_"))
        if (name.starts_with(prefix))
            return true;
    if (name.starts_with('E') && name.size() > 2 && name.find('_') == name.npos && name != "EPS" && name != "EPSILON")
        return std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
    return name.size() > 6 && (name.ends_with("_MAX") || name.ends_with("_MIN") || name.ends_with("_WIDTH") ||
                               name.ends_with("_BIT") || name.ends_with("_OK"));
}

} // namespace

Identifiers::Identifiers(Dialect dialect) : m_dialect(dialect), m_taken(helperNames(dialect)) {
    for (const std::string_view words : {reservedInBoth, dialect.isCpp() ? reservedInCpp : reservedInPython})
        for (const std::string& word : splitWords(words))
            m_taken.insert(word);
}

std::string Identifiers::of(const std::string& name, const std::string& role) {
    const auto [entry, isNew] = m_variables.try_emplace(name + " " + role);
    if (isNew)
        entry->second = fresh(role.empty() ? name : name + "_" + role);
    return entry->second;
}

std::string Identifiers::fresh(std::string wanted) {
    std::ranges::replace_if(
        wanted, [](char c) { return !isIdentifierCharacter(c); }, '_');
    if (!isIdentifier(wanted) || wanted.starts_with('_'))
        wanted.insert(0, "my");
    std::string name = m_taken.contains(wanted) || (m_dialect.isCpp() && mayBeMacro(wanted)) ? wanted + "_" : wanted;
    for (int n = 2; !m_taken.insert(name).second; ++n)
        name = wanted + "_" + std::to_string(n);
    return name;
}

} // namespace clwb::exporting
