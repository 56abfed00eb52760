#pragma once

#include "ui/forms/form.h"

namespace clwb::ui {

// Rows that buffers and steps share. Each is shown while `applies` holds.

void addFillRow(Form& form, const Locator<Values>& fill, const std::function<bool()>& applies);

/// What an expectation is about.
struct ExpectedSubject {
    std::string buffer; ///< or "buffer.field"; it gives the type, and so the default tolerance
    bool mayHaveReference = false;
};

/// The tolerance's row is shown wherever something is expected, with the defaults in force as its placeholders.
void addExpectationRows(Form& form, const Locator<Values>& expect, const Locator<Tolerance>& tolerance,
                        const std::function<bool()>& applies, const std::function<ExpectedSubject()>& subject);

/// A list of expressions as one text with commas.
Binding<std::string> bindList(const Locator<std::vector<Expr>>& list);

/// A short description of the values, such as "random 0 to 9" or "a[i] + 1".
QString valuesText(const Values& values);

} // namespace clwb::ui
