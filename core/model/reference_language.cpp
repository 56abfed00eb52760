#include "core/model/reference_language.h"

#include "core/base/text.h"

namespace clwb {

ReferenceLanguage languageOfReference(const std::string& fileName) {
    return lowered(fileName).ends_with(".py") ? ReferenceLanguage::Python : ReferenceLanguage::C;
}

std::string endingOf(ReferenceLanguage language) {
    return language == ReferenceLanguage::Python ? ".py" : ".c";
}

} // namespace clwb
