#pragma once

#include "ui/forms/form.h"

#include <memory>

namespace clwb::ui {

/// Narrows a locator to a part that is not always there, such as one kind of a variant. A form reads the bindings of
/// its hidden rows too, so where `find` gives null the locator gives an empty stand-in.
template <class Whole, class Find, class Part = std::remove_pointer_t<std::invoke_result_t<Find, Whole&>>>
Locator<Part> optionalPart(const Locator<Whole>& whole, Find find) {
    return [=, standIn = std::make_shared<Part>()](Experiment& experiment) -> Part& {
        Part* part = find(whole(experiment));
        return part ? *part : *standIn;
    };
}

/// A step's action or a buffer's memory, as this kind.
template <class Kind, class Whole>
Locator<Kind> asKind(const Locator<Whole>& whole) {
    return optionalPart(whole, [](Whole& spec) { return spec.template as<Kind>(); });
}

template <class Whole, class T>
Locator<T> memberOf(const Locator<Whole>& whole, T Whole::*member) {
    return [=](Experiment& experiment) -> T& { return whole(experiment).*member; };
}

} // namespace clwb::ui
