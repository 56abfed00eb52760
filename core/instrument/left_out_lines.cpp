#include "core/instrument/left_out_lines.h"

#include "core/base/format.h"
#include "core/instrument/preprocessor.h"
#include "core/source/c_text.h"

#include <algorithm>
#include <set>

namespace clwb {
namespace {

std::string markOfBranch(std::size_t index) {
    return formatted("clwb_branch_{}", index);
}

/// Adds the file's branches to `branches`, and ends each one in the text with a word that names it.
void markBranches(SourceFile& file, std::vector<LeftOutLines>& branches) {
    std::string marked;
    std::size_t copied = 0;
    std::vector<int> firstLines; // of the branches that have not ended
    for (const CText text(file.text); const std::vector<Token>& directive : text.directives) {
        const Token& word = directive.front();
        const bool continues = word == "else" || word.text.starts_with("elif");
        if ((continues || word == "endif") && !firstLines.empty()) {
            const std::size_t hash =
                file.text.rfind('#', static_cast<std::size_t>(word.text.data() - file.text.data()));
            marked += file.text.substr(copied, hash - copied) + markOfBranch(branches.size()) + "\n";
            copied = hash;
            branches.push_back({file.name, firstLines.back(), word.line - 1});
            firstLines.pop_back();
        }
        if (continues || word.text.starts_with("if"))
            firstLines.push_back(directive.back().line + 1);
    }
    file.text = marked + file.text.substr(copied);
}

} // namespace

bool hasConditions(const Sources& sources) {
    const std::string whole = sources.wholeText();
    return std::ranges::any_of(CText(whole).directives,
                               [](const std::vector<Token>& directive) { return directive.front() == "endif"; });
}

std::vector<LeftOutLines> findLeftOutLines(const Clang& clang, Sources sources, const Named<std::string>& defines,
                                           const DeviceMacros& macros) {
    std::vector<LeftOutLines> branches;
    for (std::vector<SourceFile>* files : {&sources.files, &sources.headers})
        for (SourceFile& file : *files)
            markBranches(file, branches);
    const std::string compiled = preprocess(clang, ProgramText(sources, defines), macros).text;
    std::set<std::string_view> words;
    for (const Token& token : CText(compiled).code)
        words.insert(token.text);
    std::vector<LeftOutLines> leftOut;
    for (std::size_t i = 0; i < branches.size(); ++i)
        if (!words.contains(markOfBranch(i)) && branches[i].first <= branches[i].last)
            leftOut.push_back(branches[i]);
    return leftOut;
}

} // namespace clwb
