#include "core/client/unexpected_failure.h"

#include "core/base/format.h"

#include <new>

namespace clwb {

Failure currentFailure() {
    const auto ownFault = [](const char* cause) {
        return Failure(
            Status::Crashed,
            {.code = Code::Crashed,
             .message = formatted("clworkbench met an error that it did not expect ({}): try again", cause)});
    };
    try {
        throw;
    } catch (const Failure& failure) {
        return failure;
    } catch (const std::bad_alloc&) {
        return {Status::Invalid,
                {.code = Code::TooLarge, .message = "the host ran out of memory: make the buffers or files smaller"}};
    } catch (const std::exception& error) {
        return ownFault(error.what());
    } catch (...) {
        return ownFault("of an unknown kind");
    }
}

} // namespace clwb
