// What follows runtime.cl in a kernel that is recorded. recording_layout.h is the host's side of this file.
//
// Built with CLWB_TRACE, the chosen groups write their events. Without it, every group runs and only reports who wrote
// the watched bytes. Whatever branches is in functions that are not inlined, so that the kernel itself gains no branch
// and the driver has little to compile.

enum { clwb_main = 0, clwb_value_read = 1 << 20, clwb_value_written = 2 << 20, clwb_refused = 3 << 20 };
enum { clwb_always_kept = 1 << 22 }; // with clwb_value_written: it is kept before the first recorded step too
enum { clwb_first_item, clwb_first_step, clwb_last_step, clwb_events_per_site, clwb_count_slots }; // as in RecorderSettings
enum { clwb_header_slots = 4, clwb_most_passes_after_fault = 4096 };

struct clwb_Recorder {
    __global uint4 *slice; // null in an item that is not recorded
    __global uint4 *room;
    uint events, eventsThatFit, firstStep, lastStep, eventsPerSite, context, hasBegun;
};

#define CLWB_RECORDER __private struct clwb_Recorder *recorder
#define CLWB_NOT_INLINED CLWB_STATIC __attribute__((noinline))

CLWB_INLINE uint clwb_mix(uint context, uint number) {
    return (context ^ context >> 15) * 2654435761u + number + 1u;
}

#ifdef CLWB_TRACE

CLWB_INLINE void clwb_append(CLWB_RECORDER, uint4 event) {
    if (recorder->events < recorder->eventsThatFit)
        recorder->room[recorder->events] = event;
    recorder->events += recorder->events != UINT_MAX;
}

// Gives the number of the site's earlier executions.
CLWB_INLINE uint clwb_count(CLWB_RECORDER, uint site) {
    return ((__global uint *)(recorder->slice + clwb_header_slots))[site]++;
}

CLWB_NOT_INLINED void clwb_record_step(CLWB_RECORDER, uint step, uint site, uint pass, uint barriers, uint context) {
    if (!recorder->slice)
        return;
    recorder->context = context;
    recorder->hasBegun = step >= recorder->firstStep;
    if (recorder->eventsPerSite != 0)
        clwb_count(recorder, site);
    else if (recorder->hasBegun)
        clwb_append(recorder, (uint4)(site, pass, barriers, context));
}

CLWB_NOT_INLINED void clwb_record_operations(CLWB_RECORDER, uint site) {
    if (recorder->slice && recorder->eventsPerSite != 0)
        clwb_count(recorder, site);
}

// A branch or an access. `length` is an async copy's, and otherwise 0.
CLWB_NOT_INLINED void clwb_record_event(CLWB_RECORDER, uint code, uint second, uint third, uint length, int isPrivate) {
    if (!recorder->slice || !recorder->hasBegun)
        return;
    if (recorder->eventsPerSite == 0 || (clwb_count(recorder, code & 0xfffff) < recorder->eventsPerSite && !isPrivate))
        clwb_append(recorder, (uint4)(code, second, third, length != 0 ? length : recorder->context));
}

CLWB_INLINE int clwb_keeps_value(CLWB_RECORDER, uint code) {
    return recorder->slice && recorder->eventsPerSite == 0 && (recorder->hasBegun || (code & clwb_always_kept));
}

CLWB_NOT_INLINED void clwb_record_value(CLWB_RECORDER, int isWanted, uint code, const __private uchar *bytes, uint count) {
    if (!isWanted || !clwb_keeps_value(recorder, code))
        return;
    for (uint at = 0; at < count && at < CLWB_MOST_VALUE_BYTES; at += 8) {
        const uint length = count - at < 8 ? count - at : 8;
        ulong piece = 0;
        for (uint i = length; i-- > 0;)
            piece = piece << 8 | bytes[at + i];
        clwb_append(recorder, (uint4)(code & ~clwb_always_kept, at << 4 | length, (uint)piece, (uint)(piece >> 32)));
    }
}

#define CLWB_PLACE(object, offset) (object) | (uint)((ulong)(offset) >> 32) << 12, (uint)(offset)

CLWB_NOT_INLINED void clwb_record_pointer(CLWB_RECORDER, int isWanted, uint code, ulong address, uint object, ulong base) {
    if (object == 0)
        clwb_record_value(recorder, isWanted, code, (const __private uchar *)&address, sizeof address);
    else if (isWanted && clwb_keeps_value(recorder, code))
        clwb_append(recorder, (uint4)(code & 0xfffff, CLWB_PLACE(object, address - base), recorder->context));
}

CLWB_NOT_INLINED void clwb_record_copy(CLWB_RECORDER, int isWanted, uint code, uint elementBytes, uint object, ulong offset,
                                       uint length) {
    if (isWanted)
        clwb_record_event(recorder, code | elementBytes << 22, CLWB_PLACE(object, offset), length, 0);
}

CLWB_INLINE void clwb_step(CLWB_ITEM, uint site, uint pass, uint context) {
    clwb->steps += clwb->steps != UINT_MAX;
    clwb_record_step(clwb->recorder, clwb->steps, site, pass, clwb->barriers, context);
}

#define CLWB_OPERATIONS(site) clwb_record_operations(clwb->recorder, site)
#define CLWB_ACCESS_EVENT(site, isValid, bytes, object, offset, length, isPrivate) \
    clwb_record_event(clwb->recorder, (site) | ((isValid) ? clwb_main : clwb_refused) | ((bytes) < 1023 ? (uint)(bytes) : 1023u) << 22, \
                      CLWB_PLACE(object, offset), length, isPrivate)
#define CLWB_POINTER(isWanted, code, pointer, bounds) \
    clwb_record_pointer(clwb->recorder, isWanted, code, (ulong)(size_t)(pointer), (bounds).object, (bounds).base)
// The copy spares the variable itself an address, which would keep it out of registers.
#define CLWB_VALUE(isWanted, code, variable) \
    ({ CLWB_TYPE_OF(variable) clwb_copy = (variable); CLWB_ARRAY(isWanted, code, clwb_copy); })
#define CLWB_ARRAY(isWanted, code, array) \
    clwb_record_value(clwb->recorder, isWanted, code, (const __private uchar *)&(array), sizeof(array))
// Copies at once, so that another item has next to no time to change the memory.
#define CLWB_MEMORY(SPACE, code, address, count) \
    ({ typedef struct { uchar bytes[count]; } clwb_Bytes; \
       clwb_Bytes clwb_copy = *(SPACE clwb_Bytes *)(address); CLWB_ARRAY(1, code, clwb_copy); })

#else

CLWB_INLINE void clwb_step(CLWB_ITEM, uint site, uint pass, uint context) {}
#define CLWB_OPERATIONS(site) (void)0
#define CLWB_ACCESS_EVENT(site, isValid, bytes, object, offset, length, isPrivate) (void)0
#define CLWB_POINTER(isWanted, code, pointer, bounds) (void)0
#define CLWB_VALUE(isWanted, code, variable) (void)0
#define CLWB_ARRAY(isWanted, code, array) (void)0
#define CLWB_MEMORY(SPACE, code, address, count) (void)0

#endif

CLWB_INLINE uint clwb_branch(CLWB_ITEM, uint site, uint outcome) {
#ifdef CLWB_TRACE
    clwb_record_event(clwb->recorder, site, outcome, 0, 0, 0);
#endif
    return outcome;
}

// Whether an item may begin another pass of a loop that has no barrier. After an invalid access, a loop that waits for a
// value from memory might never see it, so such loops get only so many more passes.
CLWB_INLINE int clwb_may_loop(CLWB_ITEM, int mayWaitForMemory) {
    clwb->passesAfterFault += mayWaitForMemory & (clwb->code[clwb_memory] != 0);
    return (!mayWaitForMemory | (clwb->passesAfterFault <= clwb_most_passes_after_fault)) &
           (!CLWB_TRACING || clwb->steps <= clwb->recorder->lastStep);
}

// ---- What runtime.cl calls

CLWB_INLINE void clwb_watch(CLWB_ITEM, int writesWatchedBytes) {
    clwb->watchedAt = writesWatchedBytes ? (CLWB_TRACING ? clwb->steps : clwb->barriers + 1) : clwb->watchedAt;
}

CLWB_INLINE void clwb_on_access(CLWB_ITEM, uint site, int isPrivate, int isValid, CLWB_BOUNDS bounds, ulong offset,
                                uint bytes, uint how, uint lanes, uint laneMask) {
    if (isPrivate && !(how & clwb_writes))
        return;
    CLWB_ACCESS_EVENT(site, isValid, bytes, bounds->object, offset, 0, isPrivate);
    if (isPrivate || !(how & clwb_writes))
        return;
    const long first = bounds->watchedOffset - (long)offset, end = first + bounds->watchedBytes;
    const uint laneBytes = bytes / lanes;
    const uint firstLane = (first > 0 ? (uint)first : 0) / laneBytes, lastLane = (end < bytes ? (uint)end - 1 : bytes - 1) / laneBytes;
    const int isInALane = lanes == 1 || (laneMask >> firstLane & ((2u << (lastLane - firstLane)) - 1)) != 0;
    clwb_watch(clwb, isValid & (bounds->watchedBytes != 0) & (first < bytes) & (end > 0) & isInALane);
}

CLWB_INLINE void clwb_on_copy(CLWB_ITEM, uint site, int isValid, CLWB_BOUNDS bounds, ulong offset, ulong count, ulong stride,
                              ulong elementBytes, uint how) {
    const int isFirstItem = (count != 0) & (clwb_local_index() == 0);
#ifdef CLWB_TRACE
    clwb_record_copy(clwb->recorder, isFirstItem, site | (isValid ? clwb_main : clwb_refused), (uint)elementBytes,
                     bounds->object, offset, (uint)(count * elementBytes));
#endif
    const ulong distance = (ulong)bounds->watchedOffset - offset, strideBytes = (stride > 0 ? stride : 1) * elementBytes;
    clwb_watch(clwb, isValid & isFirstItem & ((how & clwb_writes) != 0) & (bounds->watchedBytes != 0) &
                         (distance / strideBytes < count) & (distance % strideBytes < elementBytes));
}

// Gives `at` back. Where the pixel is not known, `size` is 0.
CLWB_INLINE int4 clwb_on_pixel(CLWB_ITEM, uint site, CLWB_BOUNDS image, int4 at, int4 size, int writes) {
    const int isInside = clwb_is_inside_image(at, size);
    const long index = isInside ? ((long)at.z * size.y + at.y) * size.x + at.x : -1;
    CLWB_ACCESS_EVENT(site, isInside | !writes | (size.x == 0), 0, image->object, index, 0, 0);
    clwb_watch(clwb, writes & (image->watchedBytes != 0) & (index == image->watchedOffset));
    return at;
}

// ---- The start and the end of a work-item

CLWB_NOT_INLINED void clwb_report_local_size(__global ulong *log, int isWanted, ulong x, ulong y, ulong z) {
    if (!isWanted)
        return;
    log[0] = x;
    log[1] = y;
    log[2] = z;
}

// Returns 0 if the item's group is to do nothing. A launch in which no group does anything asks for the local size.
CLWB_INLINE int clwb_start(CLWB_ITEM, __global const ulong *setup, __global ulong *log, __global uint4 *trace) {
    clwb_reset(clwb, log);
    const int runsNothing = (setup[clwb_traced_groups] | setup[clwb_other_groups_run]) == 0;
    clwb_report_local_size(log, runsNothing & (clwb_global_index() == 0), get_local_size(0), get_local_size(1), get_local_size(2));
    clwb->steps = clwb->barriers = clwb->passesAfterFault = clwb->watchedAt = 0;
    clwb->foundAt[0] = clwb->foundAt[1] = clwb->foundAt[2] = clwb->foundAt[3] = clwb->foundAt[4] = clwb->foundAt[5] = 0;
#ifdef CLWB_TRACE
    __global const ulong *settings = CLWB_RECORDER_SETTINGS(setup);
    const long position = clwb_position_of_group(setup);
    const ulong item = clwb_local_index() - settings[clwb_first_item], ahead = clwb_header_slots + settings[clwb_count_slots];
    const int isRecorded = (position >= 0) & (item < setup[clwb_items_per_group]);
    CLWB_RECORDER = clwb->recorder;
    recorder->slice = isRecorded ? trace + (position * setup[clwb_items_per_group] + item) * (ahead + setup[clwb_events_per_item]) : 0;
    recorder->room = isRecorded ? recorder->slice + ahead : 0;
    recorder->events = recorder->context = recorder->hasBegun = 0;
    recorder->eventsThatFit = (uint)setup[clwb_events_per_item];
    recorder->firstStep = (uint)settings[clwb_first_step];
    recorder->lastStep = (uint)settings[clwb_last_step];
    recorder->eventsPerSite = (uint)settings[clwb_events_per_site];
    return position >= 0 || setup[clwb_other_groups_run] != 0;
#else
    return !runsNothing;
#endif
}

#ifdef CLWB_TRACE
CLWB_NOT_INLINED void clwb_write_header(CLWB_RECORDER, uint steps, uint watchedStep, int leftLoop, uint4 second, uint4 third,
                                        uint4 fourth) {
    if (!recorder->slice)
        return;
    recorder->slice[0] = (uint4)(recorder->events, steps, watchedStep, leftLoop | (steps > recorder->lastStep));
    recorder->slice[1] = second;
    recorder->slice[2] = third;
    recorder->slice[3] = fourth;
}
#endif

CLWB_INLINE void clwb_finish(CLWB_ITEM, volatile __global uint *tallies, __global ulong *log) {
#ifdef CLWB_TRACE
    const uint memoryCode = clwb->code[0] == CLWB_CLOSED ? 0 : clwb->code[0];
    clwb_write_header(clwb->recorder, clwb->steps, clwb->watchedAt, clwb->passesAfterFault > clwb_most_passes_after_fault,
                      (uint4)(memoryCode, clwb->code[1], clwb->code[2], clwb->code[3]),
                      (uint4)(clwb->code[4], clwb->code[5], memoryCode ? clwb->foundAt[0] : 0, clwb->foundAt[1]),
                      (uint4)(clwb->foundAt[2], clwb->foundAt[3], clwb->foundAt[4], clwb->foundAt[5]));
#else
    if (clwb->code[clwb_memory] != 0) // which a split sets too
        atomic_inc(tallies + 1);
    if (clwb->watchedAt == 0)
        return;
    __global ulong *entry = log + 4 * (atomic_inc(tallies) % CLWB_LOG_CAPACITY);
    entry[0] = clwb_global_index();
    entry[1] = clwb->watchedAt - 1;
    entry[2] = clwb_group_index();
#endif
}
