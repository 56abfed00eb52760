// The checks, with which every instrumented kernel starts. sanitizer.cl or recorder.cl follows. device_layout.h is the
// host's side of this file.
//
// The checks have no branches: they select the first finding into private variables, which the item reports when it
// ends. Checks that branched gave false reports on PoCL in kernels with barriers.

#if __OPENCL_C_VERSION__ >= 120
#define CLWB_STATIC static
#else
#define CLWB_STATIC
#endif
#define CLWB_INLINE CLWB_STATIC __attribute__((always_inline))
#define CLWB_TYPE_OF(value) __typeof__(((void)0, (value)))
#ifdef CLWB_TRACE
#define CLWB_TRACING 1
#else
#define CLWB_TRACING 0
#endif

enum { clwb_memory, clwb_arithmetic, clwb_overflow, clwb_uninitialized, clwb_split, clwb_lost_pointer, clwb_classes };
enum { clwb_local = 1, clwb_global = 2 }; // as in AddressSpace
enum { clwb_events_per_item, clwb_items_per_group, clwb_traced_groups, clwb_other_groups_run }; // as in SetupHeader
enum { clwb_reads = 1, clwb_writes = 2, clwb_in_bounds = 4, clwb_untraced = 8, clwb_any_lane = 16 };

// The object that a pointer was made from. It travels beside the pointer, in a variable or a parameter of its own.
typedef struct {
    ulong base, readable, writable;
    uint object, space, traced;
    __private uchar *marks; // for each byte of a private object that began without a value, whether it is set by now
#if CLWB_RECORDS
    long watchedOffset;
    uint watchedBytes;
#endif
} clwb_Bounds;

struct clwb_Recorder;

typedef struct {
    uint code[clwb_classes]; // the site, and above its 20 bits the object
    long value[clwb_classes];
    __global void *globalScratch;
    __local void *localScratch;
    __private void *privateScratch;
    __private clwb_Bounds *objects;
    __local uint *votes;
    uint round;
#if CLWB_RECORDS
    __private struct clwb_Recorder *recorder;
    uint steps, barriers, passesAfterFault, foundAt[clwb_classes];
    uint watchedAt; // at its last write to the watched bytes: the step with CLWB_TRACE, and otherwise 1 + the barriers
#else
    __global uint4 *slice;
    uint events, eventsThatFit;
#endif
} clwb_Item;

#define CLWB_ITEM __private clwb_Item *clwb
#define CLWB_BOUNDS __private clwb_Bounds *
#define CLWB_RECORDER_SETTINGS(setup) ((setup) + 4 + 3 * CLWB_PARAMETERS + (setup)[clwb_traced_groups])

CLWB_INLINE clwb_Bounds clwb_bounds(ulong base, ulong readable, ulong writable, uint object, uint space, uint traced) {
    clwb_Bounds bounds = {base, readable, writable, object, space, traced, 0};
    return bounds;
}

CLWB_INLINE clwb_Bounds clwb_argument(__global const ulong *setup, uint parameter, ulong base, uint object, uint space) {
    __global const ulong *own = setup + 4 + 3 * parameter;
    clwb_Bounds bounds = clwb_bounds(base, own[0], own[1], object, space, (uint)own[2]);
#if CLWB_RECORDS
    __global const ulong *watched = CLWB_RECORDER_SETTINGS(setup) + 5 + 2 * parameter;
    bounds.watchedOffset = (long)watched[0];
    bounds.watchedBytes = (uint)watched[1];
#endif
    return bounds;
}

CLWB_INLINE CLWB_BOUNDS clwb_variable(CLWB_BOUNDS to, ulong base, ulong bytes, uint object, uint space, uint traced,
                                      __private uchar *marks) {
    *to = clwb_bounds(base, bytes, bytes, object, space, traced);
    to->marks = CLWB_MARKS ? marks : 0;
    return to;
}

// After a bad access, an item computes with values from scratch memory, so what it does wrong then is no news.
CLWB_INLINE void clwb_note(CLWB_ITEM, uint kind, int isBad, uint code, long value) {
    const int isFirst = isBad & (clwb->code[kind] == 0) & (clwb->code[clwb_memory] == 0);
    clwb->value[kind] = isFirst ? value : clwb->value[kind];
    clwb->code[kind] = isFirst ? code : clwb->code[kind];
#if CLWB_RECORDS
    clwb->foundAt[kind] = isFirst ? clwb->steps : clwb->foundAt[kind];
#endif
}

CLWB_INLINE uint clwb_local_index(void) {
    return (uint)(get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)));
}

// sanitizer.cl and recorder.cl each define these.
CLWB_INLINE void clwb_on_access(CLWB_ITEM, uint site, int isPrivate, int isValid, CLWB_BOUNDS bounds, ulong offset,
                                uint bytes, uint how, uint lanes, uint laneMask);
CLWB_INLINE void clwb_on_copy(CLWB_ITEM, uint site, int isValid, CLWB_BOUNDS bounds, ulong offset, ulong count, ulong stride,
                              ulong elementBytes, uint how);

// ---- Memory

CLWB_INLINE void clwb_check_marks(CLWB_ITEM, uint site, CLWB_BOUNDS bounds, ulong offset, uint bytes, uint how, uint lanes,
                                  uint laneMask) {
    __private uchar *marks = bounds->marks + offset;
    const uint laneBytes = bytes / lanes;
    int isUnset = 0;
    for (uint lane = 0; lane < lanes; ++lane) {
        if ((laneMask >> lane & 1) == 0)
            continue;
        isUnset |= marks[lane * laneBytes] == 0;
        for (uint i = 0; (how & clwb_writes) && i < laneBytes; ++i)
            marks[lane * laneBytes + i] = 1;
    }
    clwb_note(clwb, clwb_uninitialized, isUnset & ((how & (clwb_reads | clwb_any_lane)) == clwb_reads),
              site | bounds->object << 20, (long)offset);
}

CLWB_INLINE int clwb_is_valid(CLWB_ITEM, uint site, CLWB_BOUNDS bounds, ulong address, ulong bytes, uint alignment, uint how) {
    const ulong offset = address - bounds->base;
    const ulong size = !(how & clwb_writes) ? bounds->readable
                       : !(how & clwb_reads) ? bounds->writable
                                             : min(bounds->readable, bounds->writable);
    const ulong starts = size >= bytes ? size - bytes + 1 : 0;
    const int isValid = ((how & clwb_in_bounds) != 0) | ((offset < starts) & ((offset & (alignment - 1)) == 0));
    clwb_note(clwb, clwb_memory, !isValid, site | bounds->object << 20, (long)offset);
    return isValid;
}

// The object that holds an address, or else the nearest. Where objects overlap, the one that allows most counts.
CLWB_INLINE clwb_Bounds clwb_nearest(CLWB_ITEM, ulong address, uint space) {
    clwb_Bounds best = clwb_bounds(0, 0, 0, 1, 0, 0);
    ulong least = ULONG_MAX;
    for (uint i = 0; i < CLWB_OBJECTS; ++i) {
        const clwb_Bounds each = clwb->objects[i];
        const ulong offset = address - each.base, size = max(each.readable, each.writable);
        const ulong distance = offset < size ? 0 : min(offset - size + 1, each.base - address);
        if (each.space == space && size > 0 &&
            (distance < least || (distance == least && each.readable + each.writable > best.readable + best.writable))) {
            best = each;
            least = distance;
        }
    }
    return best;
}

// Finds the object of a pointer that came without bounds. A pointer may stand just past an object, or further out, and
// then its address does not tell which one it belongs to. In global and local memory, where all objects are known, such
// a pointer gets open bounds: they have a space but no object, which each access then finds by its own address.
CLWB_INLINE void clwb_find(CLWB_ITEM, uint site, ulong address, int isNull, uint space, CLWB_BOUNDS to) {
    const clwb_Bounds here = clwb_nearest(clwb, address, space), before = clwb_nearest(clwb, address - 1, space);
    const int isInside = address - here.base < max(here.readable, here.writable);
    const int isAtAnEnd = address - before.base == max(before.readable, before.writable);
    const int isOpen = !CLWB_GENERIC & (space == clwb_local || space == clwb_global) & (!isInside | isAtAnEnd);
    clwb_note(clwb, clwb_lost_pointer, !isNull & !isInside & !isOpen, site, 0);
    *to = here;
    if (isNull)
        *to = clwb_bounds(0, 0, 0, 1, 0, 0);
    else if (isOpen || !isInside)
        *to = clwb_bounds(0, ULONG_MAX, ULONG_MAX, 0, isOpen ? space : 0, 0);
}

#define CLWB_CLOSE_BOUNDS(bounds, address) \
    clwb_Bounds closed; \
    if (CLWB_OBJECTS > 0 && bounds->object == 0 && bounds->space != 0) { \
        closed = clwb_nearest(clwb, (ulong)(size_t)(address), bounds->space); \
        bounds = &closed; \
    }

// Gives the address to use: the one asked for, or scratch memory.
#define CLWB_ACCESS_FUNCTION(NAME, SPACE, SCRATCH, MAY_RACE, MAY_BE_MARKED) \
    CLWB_INLINE SPACE void *clwb_access_##NAME(CLWB_ITEM, uint site, SPACE void *address, ulong bytes, uint alignment, \
                                               uint how, uint lanes, uint laneMask, CLWB_BOUNDS bounds) { \
        CLWB_CLOSE_BOUNDS(bounds, address) \
        const ulong offset = (ulong)(size_t)address - bounds->base; \
        const int isValid = clwb_is_valid(clwb, site, bounds, (ulong)(size_t)address, bytes, alignment, how); \
        if (MAY_RACE || CLWB_RECORDS) \
            clwb_on_access(clwb, site, !MAY_RACE && MAY_BE_MARKED, isValid, bounds, offset, (uint)bytes, how, lanes, laneMask); \
        if (MAY_BE_MARKED && CLWB_MARKS && bounds->marks && isValid) \
            clwb_check_marks(clwb, site, bounds, offset, (uint)bytes, how, lanes, laneMask); \
        return isValid ? address : (SPACE void *)(SCRATCH); \
    } \
    /* Hands a pointer's bounds on, once the pointer has been computed. */ \
    CLWB_INLINE SPACE void *clwb_carry_##NAME(SPACE void *address, CLWB_BOUNDS to, CLWB_BOUNDS from) { \
        *to = *from; \
        return address; \
    } \
    CLWB_INLINE SPACE void *clwb_find_##NAME(CLWB_ITEM, uint site, SPACE void *address, uint space, CLWB_BOUNDS to) { \
        clwb_find(clwb, site, (ulong)(size_t)address, address == 0, space, to); \
        return address; \
    }

__constant uchar clwb_constant_scratch[CLWB_CONSTANT_SCRATCH] __attribute__((aligned(128))) = {0};

CLWB_ACCESS_FUNCTION(private, __private, clwb->privateScratch, 0, 1)
CLWB_ACCESS_FUNCTION(local, __local, clwb->localScratch, 1, 0)
CLWB_ACCESS_FUNCTION(global, __global, clwb->globalScratch, 1, 0)
CLWB_ACCESS_FUNCTION(constant, __constant, clwb_constant_scratch, 0, 0)
#if CLWB_GENERIC
// A generic pointer is checked against bounds that were made generic along with it: see clwb_convert().
CLWB_ACCESS_FUNCTION(generic, __generic, clwb->globalScratch, 1, 1)
#endif

// A pointer's bits may change with its address space, so its bounds move by as much.
CLWB_INLINE void clwb_convert(CLWB_BOUNDS to, CLWB_BOUNDS from, ulong before, ulong after) {
    *to = *from;
    to->base += from->object > 1 ? after - before : 0;
}

// An async copy with a bad range copies nothing. `stride` is in elements.
CLWB_INLINE int clwb_range(CLWB_ITEM, uint site, ulong address, ulong count, ulong stride, ulong elementBytes, uint how,
                           CLWB_BOUNDS bounds) {
    CLWB_CLOSE_BOUNDS(bounds, address)
    const ulong last = address + (count - 1) * stride * elementBytes;
    const uint inBounds = count == 0 ? clwb_in_bounds : 0;
    const int isValid = clwb_is_valid(clwb, site, bounds, address, elementBytes, 1, how | inBounds) &
                        clwb_is_valid(clwb, site, bounds, last, elementBytes, 1, how | inBounds);
    clwb_on_copy(clwb, site, isValid, bounds, address - bounds->base, count, stride, elementBytes, how);
    return isValid;
}

#define CLWB_INDEX_FUNCTION(T, UNSIGNED) \
    CLWB_INLINE T clwb_index_##T(CLWB_ITEM, uint site, T index, UNSIGNED length) { \
        const int isBad = (UNSIGNED)index >= length; \
        clwb_note(clwb, clwb_memory, isBad, site, (long)index); \
        return isBad ? 0 : index; \
    }
CLWB_INDEX_FUNCTION(int, uint)
CLWB_INDEX_FUNCTION(uint, uint)
CLWB_INDEX_FUNCTION(long, ulong)

// The coordinates and the sizes of every kind of image come as an int4, filled up with 0 and with 1.
CLWB_INLINE int clwb_is_inside_image(int4 at, int4 size) {
    return ((uint)at.x < (uint)size.x) & ((uint)at.y < (uint)size.y) & ((uint)at.z < (uint)size.z);
}

// A read through any sampler takes the nearest layer of an array. `isLayer` is -1 in the layer's lane.
CLWB_INLINE int4 clwb_nearest_layer(int4 at, int4 size, int4 isLayer) {
    return select(at, clamp(at, (int4)(0), size - 1), isLayer);
}

// A sampler's "bounds" have a readable size if the sampler defines what lies outside the image.
CLWB_INLINE int4 clwb_pixel(CLWB_ITEM, uint site, int4 at, int4 size, int coordinates, CLWB_BOUNDS sampler) {
    const int isBad = (sampler->readable == 0) & !clwb_is_inside_image(at, size);
    const int4 narrow = clamp(at, (int4)(-0x100000), (int4)(0xfffff)) & 0x1fffff;
    const long three = (long)narrow.x | (long)narrow.y << 21 | (long)narrow.z << 42;
    clwb_note(clwb, clwb_memory, isBad, site, coordinates == 3 ? three : (long)upsample((uint)at.y, (uint)at.x));
    return isBad ? (int4)(0) : at;
}

CLWB_INLINE void clwb_clear(__private uchar *bytes, uint count) {
    for (uint i = 0; i < count; ++i)
        bytes[i] = 0;
}

// ---- Arithmetic. The rewriter instantiates these for the types that a kernel uses. ANY is empty for a scalar.

#define CLWB_DIVISOR_FUNCTION(T, ANY) \
    CLWB_INLINE T clwb_divisor_##T(CLWB_ITEM, uint site, T divisor) { \
        clwb_note(clwb, clwb_arithmetic, ANY(divisor == (T)0), site, 0); \
        return divisor == (T)0 ? (T)1 : divisor; \
    }

#define CLWB_24_BITS_FUNCTION(T, ANY, LOWEST, HIGHEST, SHOWN) \
    CLWB_INLINE T clwb_24_bits_##T(CLWB_ITEM, uint site, T x) { \
        clwb_note(clwb, clwb_arithmetic, ANY((x < (T)(LOWEST)) | (x > (T)(HIGHEST))), site, SHOWN); \
        return x; \
    }

// `lowest` and `beyond` are the integer type's least value and one more than its greatest, which are both exact in REAL.
#define CLWB_FITS_FUNCTION(T, REAL, CONVERT, ALL, SHOWN) \
    CLWB_INLINE T clwb_fits_##T(CLWB_ITEM, uint site, T x, float lowest, float beyond) { \
        const REAL real = CONVERT(x); \
        const int isBad = !ALL((real - lowest > -1.0f) & (real < beyond)); \
        clwb_note(clwb, clwb_arithmetic, isBad, site, SHOWN); \
        return isBad && !CLWB_RECORDS ? (T)0 : x; /* a recording shows what the device makes of it */ \
    }

#define CLWB_OVERFLOW_FUNCTIONS(T, UNSIGNED) \
    CLWB_INLINE T clwb_add_##T(CLWB_ITEM, uint site, T a, T b) { \
        const T sum = (T)((UNSIGNED)a + (UNSIGNED)b); \
        clwb_note(clwb, clwb_overflow, ((a ^ sum) & (b ^ sum)) < 0, site, 0); \
        return sum; \
    } \
    CLWB_INLINE T clwb_subtract_##T(CLWB_ITEM, uint site, T a, T b) { \
        const T difference = (T)((UNSIGNED)a - (UNSIGNED)b); \
        clwb_note(clwb, clwb_overflow, ((a ^ b) & (a ^ difference)) < 0, site, 0); \
        return difference; \
    }
CLWB_OVERFLOW_FUNCTIONS(int, uint)
CLWB_OVERFLOW_FUNCTIONS(long, ulong)

CLWB_INLINE int clwb_multiply_int(CLWB_ITEM, uint site, int a, int b) {
    const long product = (long)a * b;
    clwb_note(clwb, clwb_overflow, product != (int)product, site, 0);
    return (int)product;
}

CLWB_INLINE long clwb_multiply_long(CLWB_ITEM, uint site, long a, long b) {
    const long product = (long)((ulong)a * (ulong)b);
    clwb_note(clwb, clwb_overflow, mul_hi(a, b) != product >> 63, site, 0);
    return product;
}

// ---- Barriers. Before a choice that decides whether a barrier is reached, the group votes, and then all go one way.

#define CLWB_CLOSED UINT_MAX

CLWB_INLINE int clwb_vote(CLWB_ITEM, uint site, int choice, int choiceAfterSplit) {
    const uint round = ++clwb->round;
    clwb->votes[choice] = round;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int anyNo = clwb->votes[0] == round, anyYes = clwb->votes[1] == round, isSplit = anyNo & anyYes;
    barrier(CLK_LOCAL_MEM_FENCE);
    clwb_note(clwb, clwb_split, isSplit, site, 0);
    // Some items now take a way that is not their own, so nothing more that they do is reported.
    clwb_note(clwb, clwb_memory, isSplit, CLWB_CLOSED, 0);
    return isSplit ? choiceAfterSplit : anyYes;
}

CLWB_INLINE long clwb_vote_on_value(CLWB_ITEM, uint site, long value) {
    clwb->votes[clwb_local_index() == 0 ? 2 : 3] = (uint)value;
    barrier(CLK_LOCAL_MEM_FENCE);
    const long first = (long)(int)clwb->votes[2];
    return clwb_vote(clwb, site, (int)first == (int)value, 0) ? value : first;
}

// ---- For the start and the end of a work-item

CLWB_INLINE void clwb_reset(CLWB_ITEM, __global ulong *log) {
    clwb->code[0] = clwb->code[1] = clwb->code[2] = clwb->code[3] = clwb->code[4] = clwb->code[5] = 0;
    clwb->value[0] = clwb->value[1] = clwb->value[2] = clwb->value[3] = clwb->value[4] = clwb->value[5] = 0;
    clwb->globalScratch = log + 4 * CLWB_LOG_CAPACITY;
    clwb->round = 0;
}

CLWB_INLINE ulong clwb_group_index(void) {
    return get_group_id(0) + (ulong)get_num_groups(0) * (get_group_id(1) + (ulong)get_num_groups(1) * get_group_id(2));
}

// The position of the item's group among those to trace, or -1.
CLWB_INLINE long clwb_position_of_group(__global const ulong *setup) {
    __global const ulong *groups = setup + 4 + 3 * CLWB_PARAMETERS;
    const ulong group = clwb_group_index();
    ulong first = 0;
    for (ulong count = setup[clwb_traced_groups]; count > 1; count -= count / 2)
        first += groups[first + count / 2] <= group ? count / 2 : 0;
    return setup[clwb_traced_groups] > 0 && groups[first] == group ? (long)first : -1;
}

CLWB_INLINE ulong clwb_global_index(void) {
    const ulong row = get_global_id(1) - get_global_offset(1) + (ulong)get_global_size(1) * (get_global_id(2) - get_global_offset(2));
    return get_global_id(0) - get_global_offset(0) + get_global_size(0) * row;
}
