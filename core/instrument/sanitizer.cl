// What follows runtime.cl in a kernel that is sanitized: the trace from which races are judged, and the log of findings.
// device_layout.h is the host's side of this file.

// ---- The trace

#ifdef CLWB_TRACE
// Inlining this into every access takes some compilers most of a minute. An event that is not kept goes to the slice's
// header, which is written last.
CLWB_STATIC __attribute__((noinline)) uint clwb_append(__global uint4 *slice, uint events, uint eventsThatFit, int isKept,
                                                       uint4 event) {
    slice[isKept & (events < eventsThatFit) ? events + 1 : 0] = event;
    return events + (isKept & (events != UINT_MAX));
}
#endif

CLWB_INLINE void clwb_event(CLWB_ITEM, int isKept, uint site, uint object, ulong offset, uint bytes) {
#ifdef CLWB_TRACE
    const uint4 event = (uint4)(site, object | (uint)(offset >> 32) << 12, (uint)offset, bytes);
    clwb->events = clwb_append(clwb->slice, clwb->events, clwb->eventsThatFit, isKept, event);
#endif
}

#define CLWB_ORDERED_SPACES(flags) ((((flags) & CLK_LOCAL_MEM_FENCE) ? 1 : 0) | (((flags) & CLK_GLOBAL_MEM_FENCE) ? 2 : 0))

CLWB_INLINE void clwb_on_access(CLWB_ITEM, uint site, int isPrivate, int isValid, CLWB_BOUNDS bounds, ulong offset,
                                uint bytes, uint how, uint lanes, uint laneMask) {
    if (!(how & clwb_untraced))
        clwb_event(clwb, isValid & (bounds->traced != 0), site, bounds->object, offset, bytes);
}

CLWB_INLINE void clwb_on_copy(CLWB_ITEM, uint site, int isValid, CLWB_BOUNDS bounds, ulong offset, ulong count, ulong stride,
                              ulong elementBytes, uint how) {
    if (!(how & clwb_untraced))
        clwb_event(clwb, isValid & (count != 0) & (clwb_local_index() == 0), site, bounds->object, offset,
                   (uint)(count * elementBytes));
}

// Whether an item may begin another pass of a loop that has no barrier.
CLWB_INLINE int clwb_may_loop(CLWB_ITEM, int mayWaitForMemory) {
    return clwb->code[clwb_memory] == 0;
}

// ---- The start and the end of a work-item

// Returns 0 if the item's group is to do nothing.
CLWB_INLINE int clwb_start(CLWB_ITEM, __global const ulong *setup, __global ulong *log, __global uint4 *trace) {
    clwb_reset(clwb, log);
#ifdef CLWB_TRACE
    const long position = clwb_position_of_group(setup);
    const int isTraced = position >= 0;
    clwb->slice = isTraced ? trace + (position * setup[clwb_items_per_group] + clwb_local_index()) * (setup[clwb_events_per_item] + 1) : (__global uint4 *)clwb->globalScratch;
    clwb->eventsThatFit = isTraced ? (uint)setup[clwb_events_per_item] : 0;
    clwb->events = 0;
    return isTraced || setup[clwb_other_groups_run] != 0;
#else
    return 1;
#endif
}

CLWB_STATIC __attribute__((noinline)) void clwb_log(volatile __global uint *tallies, __global ulong *log, ulong item,
                                                    uint kind, uint code, long value) {
    if (code == 0 || code == CLWB_CLOSED)
        return;
    const uint site = code & 0xfffff, inverted = ~(uint)min(item, (ulong)UINT_MAX - 1);
    volatile __global uint *tally = tallies + 2 + 2 * (site * clwb_classes + kind);
    atomic_inc(tally);
    if (atomic_max(tally + 1, inverted) >= inverted)
        return;
    const uint entry = atomic_inc(tallies);
    if (entry >= CLWB_LOG_CAPACITY)
        return;
    log[4 * entry] = upsample(kind, site);
    log[4 * entry + 1] = code >> 20;
    log[4 * entry + 2] = item;
    log[4 * entry + 3] = (ulong)value;
}

CLWB_INLINE void clwb_finish(CLWB_ITEM, volatile __global uint *tallies, __global ulong *log) {
#ifdef CLWB_TRACE
    clwb->slice[0] = (uint4)(clwb->events, 0, 0, 0);
#endif
    if ((clwb->code[0] | clwb->code[1] | clwb->code[2] | clwb->code[3] | clwb->code[4] | clwb->code[5]) == 0)
        return;
    const ulong item = clwb_global_index();
    clwb_log(tallies, log, item, 0, clwb->code[0], clwb->value[0]);
    clwb_log(tallies, log, item, 1, clwb->code[1], clwb->value[1]);
    clwb_log(tallies, log, item, 2, clwb->code[2], clwb->value[2]);
    clwb_log(tallies, log, item, 3, clwb->code[3], clwb->value[3]);
    clwb_log(tallies, log, item, 4, clwb->code[4], clwb->value[4]);
    clwb_log(tallies, log, item, 5, clwb->code[5], clwb->value[5]);
}
