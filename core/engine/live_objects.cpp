#include "core/engine/live_objects.h"

#include "core/authoring/flag_help.h"
#include "core/base/format.h"
#include "core/opencl/ask.h"

namespace clwb {

LiveObjects describeObjects(const Setup& setup, const Execution& execution, const Program& program) {
    const cl_context context = setup.context.handle()();
    std::map<const void*, std::string> names{{context, "context"}, {program.handle()(), "program"}};
    for (const cl::Device& device : infoOf<std::vector<cl::Device>>(setup.context.handle(), CL_CONTEXT_DEVICES)) {
        const std::string name = infoOf<std::string>(device, CL_DEVICE_NAME);
        const auto twins =
            std::ranges::count_if(names, [&](const auto& entry) { return entry.second.starts_with(name); });
        names.emplace(device(), twins == 0 ? name : formatted("{} #{}", name, twins + 1));
    }
    for (const Memory& memory : execution.memories())
        if (memory.handle())
            names.emplace(memory.handle(), memory.name); // an alias keeps the first name
    const HandleNamer nameOfHandle = [&](const void* handle) {
        return names.contains(handle) ? names.at(handle) : formatted("{}", handle);
    };
    const Abilities abilities = abilitiesOf(setup.devices.front());
    const auto object = [&](std::string name, const InfoCall& call, std::span<const Query> queries) {
        return LiveObject{std::move(name), ask(call, queries, abilities, nameOfHandle)};
    };

    LiveObjects objects{.context = object("context", std::bind_front(clGetContextInfo, context), contextQueries()),
                        .program =
                            object("program", std::bind_front(clGetProgramInfo, program.handle()()), programQueries())};
    for (const Queue& queue : execution.queues())
        objects.queues.push_back(object(formatted("queue {}", objects.queues.size()),
                                        std::bind_front(clGetCommandQueueInfo, queue.handle()()), queueQueries()));
    for (std::size_t index = 0; index < setup.plan.buffers.size(); ++index) {
        const Memory& memory = execution.memories()[index];
        if (memory.svm != Svm::None)
            objects.buffers.push_back(
                {.name = memory.name, .svmOrigin = svmOrigin(setup.plan, setup.plan.buffers[index], memory.sizeBytes)});
        if (!memory.handle()) // a field, or SVM
            continue;
        objects.buffers.push_back(
            object(memory.name, std::bind_front(clGetMemObjectInfo, memory.handle()), memoryQueries()));
        objects.buffers.back().guardBytes = memory.sizeBytes - setup.plan.buffers[index].sizeBytes();
    }
    for (std::size_t i = 0; i < setup.launches.size(); ++i) {
        const cl_kernel kernel = setup.launches[i].kernel();
        const StepSpec& step = setup.plan.steps[i].spec;
        const std::size_t device = setup.queues[step.queue].device;
        const std::string name =
            setup.devices.size() == 1 ? step.subject() : formatted("{} ({})", step.subject(), device);
        if (!kernel || std::ranges::count(objects.kernels, name, &LiveObject::name) > 0)
            continue;
        LiveObject& described =
            objects.kernels.emplace_back(object(name, std::bind_front(clGetKernelInfo, kernel), kernelQueries()));
        std::ranges::move(ask(std::bind_front(clGetKernelWorkGroupInfo, kernel, setup.devices[device].handle()),
                              workGroupQueries(), abilities, nameOfHandle),
                          std::back_inserter(described.info));
        for (const BoundArgument& argument : setup.schedule.steps[i].arguments)
            described.arguments.push_back(argument.parameter.declaration() + " " + argument.parameter.name);
    }
    return objects;
}

} // namespace clwb
