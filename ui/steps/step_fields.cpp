#include "ui/steps/step_fields.h"

#include "core/authoring/edits.h"
#include "core/plan/plan.h"
#include "ui/forms/value_fields.h"
#include "ui/steps/launch_fields.h"
#include "ui/style/strings.h"
#include "ui/style/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace clwb::ui {
namespace {

/// The selected step, as the fields' conditions see it.
struct Subject {
    Form& form;
    Locator<StepSpec> step;

    const StepSpec& spec() const { return located(step, form.session().experiment()); }
    std::function<bool()> has(const char* key) const {
        return [it = *this, key] { return hasKey(it.spec().kind, key); };
    }
    template <class T>
    Locator<T> member(T StepSpec::*field) const {
        return [step = step, field](Experiment& experiment) -> T& { return step(experiment).*field; };
    }
};

void addBufferRows(const Subject& it) {
    Form& form = it.form;
    const auto buffers = [&form] { return qt(bufferNames(form.session().experiment())); };
    Binding<std::string> target = bindMember<std::string>(it.step, &StepSpec::target);
    target.set = [it](Experiment& experiment, const std::string& name) {
        StepSpec& step = it.step(experiment);
        step.value =
            replaceNames(step.value, [&](const std::string& word) { return word == step.target ? name : word; });
        step.target = name;
    };
    QComboBox* buffer = form.choice("buffer", Form::tr("Buffer"), buffers, target);
    form.showWhen(form.addRow(Form::tr("Buffer"), {buffer}),
                  [it] { return it.spec().kind > StepKind::Launch && it.spec().kind <= StepKind::Download; });
    form.showWhen(form.addRow(Form::tr("To"), {form.choice("to", Form::tr("To"), buffers,
                                                           bindMember<std::string>(it.step, &StepSpec::to))}),
                  it.has("to"));
    form.showWhen(form.addRow(Form::tr("New value"), {form.text("value", Form::tr("New value"),
                                                                bindMember<std::string>(it.step, &StepSpec::value),
                                                                Form::tr("C, of i and the buffers"))}),
                  it.has("value"));

    const auto ways = [it] {
        QStringList names;
        for (const Via via : waysOf(it.spec().kind))
            names.append(qt(nameOf(via)));
        return names;
    };
    const Binding<std::string> via{[it](const Experiment&) {
                                       return nameOf(it.spec().via == Via::Default ? waysOf(it.spec().kind).front()
                                                                                   : it.spec().via);
                                   },
                                   [it](Experiment& experiment, const std::string& name) {
                                       it.step(experiment).via = parseName<Via>(name).value_or(Via::Default);
                                   }};
    form.showWhen(form.addRow(Form::tr("Through"), {form.choice("via", Form::tr("Through"), ways, via)}),
                  it.has("via"));
    form.showWhen(form.addRow(Form::tr("Named"), {form.name("as", Form::tr("Name"), it.member(&StepSpec::as))}),
                  it.has("as"));
    addExpectationRows(form, it.member(&StepSpec::expect), it.member(&StepSpec::tolerance), it.has("expect"), [it] {
        const BufferSpec* spec = it.form.session().experiment().findBuffer(it.spec().target);
        return !spec || !spec->type || isFloating(spec->type->scalar);
    });
}

void addLoopRows(const Subject& it) {
    Form& form = it.form;
    form.showWhen(
        form.addRow(Form::tr("Passes"),
                    {form.text("repeat", Form::tr("Passes"), bindMember<std::string>(it.step, &StepSpec::target)),
                     makeLabel(Form::tr("Counter")),
                     form.text("counter", Form::tr("Counter"), bindMember<std::string>(it.step, &StepSpec::counter),
                               Form::tr("a name; counts from 0"))}),
        it.has("counter"));
    form.showWhen(
        form.addRow(Form::tr("Swap"), {form.text("swap", Form::tr("Swap"), bindList(it.member(&StepSpec::swap)),
                                                 Form::tr("two buffers, exchanged after each pass"))}),
        it.has("swap"));
}

void addOrderRows(const Subject& it) {
    Form& form = it.form;
    const auto queues = [&form] {
        QStringList numbers;
        for (std::size_t i = 0; i < form.session().experiment().queues.size(); ++i)
            numbers.append(QString::number(i));
        return numbers;
    };
    const Binding<std::string> queue{
        [it](const Experiment&) { return std::to_string(it.spec().queue); },
        [it](Experiment& experiment, const std::string& number) { it.step(experiment).queue = std::stoul(number); }};
    form.showWhen(form.addRow(Form::tr("Queue"),
                              {form.choice("queue", Form::tr("Queue"), queues, queue), makeLabel(Form::tr("Id")),
                               form.text("id", Form::tr("Id"), bindMember<std::string>(it.step, &StepSpec::id),
                                         Form::tr("for others to wait on"))}),
                  it.has("queue"));

    QCheckBox* manual = form.check("manualWaits", Form::tr("Only for"),
                                   {[it](const Experiment&) { return it.spec().after.has_value(); },
                                    [it](Experiment& experiment, bool on) {
                                        it.step(experiment).after =
                                            on ? std::optional(std::vector<std::string>()) : std::nullopt;
                                    }});
    QLineEdit* after =
        form.text("after", Form::tr("Steps to wait for"),
                  {[it](const Experiment&) { return joined(it.spec().after.value_or(std::vector<std::string>())); },
                   [it](Experiment& experiment, std::string text) {
                       std::ranges::replace(text, ',', ' ');
                       it.step(experiment).after = splitWords(text);
                   }});
    manual->setToolTip(Form::tr(
        "Replaces the waits that follow from the memory that the steps touch. Leave one out to provoke a race."));
    form.onRefresh(after, [it, after] {
        after->setEnabled(it.spec().after.has_value());
        after->setPlaceholderText(it.spec().after ? Form::tr("nothing; or list ids or step numbers")
                                                  : Form::tr("earlier steps that touch its memory"));
    });
    form.showWhen(form.addRow(Form::tr("Waits"), {manual, after}), it.has("after"));
}

} // namespace

void addStepFields(Form& form, const Locator<StepSpec>& step) {
    const Subject it{form, step};
    QLabel* meaning = makeLabel({}, LabelRole::Hint);
    form.rows().addRow(meaning);
    form.onRefresh(meaning, [it, meaning] { meaning->setText(meaningOf(it.spec().kind)); });
    form.showWhen(meaning, [it] { return it.spec().kind != StepKind::Launch; });
    addBufferRows(it);
    addLoopRows(it);
    addLaunchFields(form, step);
    addOrderRows(it);
}

QString meaningOf(StepKind kind) {
    constexpr std::array meanings{
        "Runs a kernel.",
        "Changes the host's array and uploads nothing; through a map, it changes the buffer itself.",
        "Adds a result: the buffer as the host's array, a read or a map sees it at this point.",
        "Copies one buffer to another on the device.",
        "Makes a new buffer with this one's contents. Later changes to either stay apart.",
        "Gives the buffer a second name. Both names see every change.",
        "Sends the host's array to the buffer.",
        "Fetches the buffer into the host's array.",
        "Runs the indented steps again and again. The arrows move a step into or out of it."};
    static_assert(meanings.size() == namesOf(StepKind{}).size());
    return Form::tr(meanings[static_cast<std::size_t>(kind)]);
}

} // namespace clwb::ui
