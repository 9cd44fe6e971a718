/* A radix select, a byte at a time. On a GPU a block works on a row, and on a CPU one thread does.
 * Valid as C11 and as CUDA C++. */
#ifndef TOPK_SELECT_H
#define TOPK_SELECT_H

#include <sortfuzz/target.h>

#include <stdbool.h>

#ifdef __CUDACC__
#define IN_BLOCK __device__ __forceinline__
#define FOR_EACH(i, count) for (int64_t i = threadIdx.x; (i) < (count); (i) += blockDim.x)
#define COUNT_ONE(counter) atomicAdd(&(counter), 1)
#define BARRIER() __syncthreads()
#else
#define IN_BLOCK static inline __attribute__((unused))
#define FOR_EACH(i, count) for (int64_t i = 0; (i) < (count); (i)++)
#define COUNT_ONE(counter) ((counter)++)
#define BARRIER() (void)0
#endif

enum { BUCKETS = 256, CAPACITY = 2048 };

typedef struct Shared {
    int counts[BUCKETS];
    uint32_t candidates[CAPACITY]; /* the ranks in the first pass's bucket, if they fit */
    int candidate_count, taken, ties;
    int wanted;         /* of the keys that have the threshold's bytes so far */
    uint32_t threshold; /* in the end, the rank of the kth key */
} Shared;

typedef struct Row {
    const uint32_t *keys;
    int length, k;
    bool largest;
    int32_t *indices;
} Row;

IN_BLOCK Row row_of(const sortfuzz_call *call, int64_t number) {
    Row row = {(const uint32_t *)call->keys + number * call->length + call->begins32[number],
               call->lengths32[number], (int)call->k, (call->features & SORTFUZZ_DESCENDING) != 0,
               call->indices32 + number * call->k};
    return row;
}

/* The keys to take have the lowest ranks. */
IN_BLOCK uint32_t rank_at(const Row *row, int64_t i) {
    const uint32_t sign = 0x80000000U, key = row->keys[i];
    uint32_t rank = key & sign ? ~key : key | sign;
    if (key == sign)
        rank = sign;
    if ((key & ~sign) > 0x7f800000U)
        rank = UINT32_MAX;
    return row->largest ? ~rank : rank;
}

/* Adds the byte at `shift` to the threshold. */
IN_BLOCK void narrow(Shared *shared, const Row *row, int shift) {
    const bool listed = shift < 24 && shared->candidate_count <= CAPACITY;
    const int count = listed ? shared->candidate_count : row->length;
    FOR_EACH(bucket, BUCKETS) {
        shared->counts[bucket] = 0;
    }
    BARRIER();
    FOR_EACH(i, count) {
        const uint32_t rank = listed ? shared->candidates[i] : rank_at(row, i);
        if ((rank ^ shared->threshold) >> shift < BUCKETS)
            COUNT_ONE(shared->counts[rank >> shift & (BUCKETS - 1)]);
    }
    BARRIER(); /* The counts are complete. */
    FOR_EACH(first, 1) {
        uint32_t bucket = 0;
        for (; bucket < BUCKETS - 1 && shared->counts[bucket] < shared->wanted; bucket++)
            shared->wanted -= shared->counts[bucket];
        shared->threshold |= bucket << shift;
    }
    BARRIER();
}

IN_BLOCK void list_candidates(Shared *shared, const Row *row) {
    FOR_EACH(i, row->length) {
        const uint32_t rank = rank_at(row, i);
        const int place =
            (rank ^ shared->threshold) >> 24 ? CAPACITY : COUNT_ONE(shared->candidate_count);
        if (place < CAPACITY)
            shared->candidates[place] = rank;
    }
    BARRIER();
}

/* The ties fill the result from its end. */
IN_BLOCK void write_indices(Shared *shared, const Row *row) {
    FOR_EACH(i, row->length) {
        const uint32_t own = rank_at(row, i);
        const int place = own < shared->threshold ? COUNT_ONE(shared->taken) : row->k;
        const int tie = own == shared->threshold ? COUNT_ONE(shared->ties) : row->k;
        if (place < row->k - shared->wanted)
            row->indices[place] = (int32_t)i;
        if (tie < shared->wanted)
            row->indices[row->k - 1 - tie] = (int32_t)i;
    }
}

IN_BLOCK void select_row(Shared *shared, Row row) {
    if (row.length <= row.k) {
        FOR_EACH(i, row.k) {
            row.indices[i] = i < row.length ? (int32_t)i : -1;
        }
        return;
    }
    FOR_EACH(first, 1) {
        shared->candidate_count = shared->taken = shared->ties = 0;
        shared->threshold = 0;
        shared->wanted = row.k;
    }
    BARRIER();
    narrow(shared, &row, 24);
    list_candidates(shared, &row);
    for (int shift = 16; shift >= 0; shift -= 8)
        narrow(shared, &row, shift);
    write_indices(shared, &row);
}

#endif
