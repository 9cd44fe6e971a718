// tensor.cuda: a stable sort of a strided tensor along any axis, or of segments.
//
// The longest line picks the kernels. Short lines share a warp, a medium line has a block, and a
// long one is cut into tiles that are sorted and then merged through scratch. The host only
// queues work on the caller's stream: it never allocates, waits or reads an array.
#include "declare.h"
#include "item.h"
#include "job.h"

namespace {

constexpr int THREADS = 256;         // in a block
constexpr int SPAN = TILE / THREADS; // items that one thread merges
constexpr unsigned WHOLE_WARP = 0xffffffff;

// Each line has `lanes` neighbouring threads, a power of two. Each thread holds one key, and its
// place is the number of keys before it. Idle threads stay, since a shuffle needs the whole warp.
__global__ void sort_short(const __grid_constant__ Job job, int lanes) {
    int64_t number = (int64_t{blockIdx.x} * THREADS + threadIdx.x) / lanes;
    int lane = threadIdx.x % lanes;
    Line line = number < job.layout.lines ? line_at(&job.layout, number) : Line{};
    bool busy = lane < line.length;
    Element element = busy ? read_element(&job, line, lane) : Element{};
    Item mine = item_of(&job.order, element.key, lane);

    int place = 0;
    for (int other = 0; other < lanes; other++) {
        Item theirs = {__shfl_sync(WHOLE_WARP, mine.rank, other, lanes), other};
        place += other < line.length && precedes(theirs, mine);
    }
    __syncwarp(); // in place, every read must come before the first write
    if (busy)
        write_element(&job, line, place, element, lane);
}

// The whole block sorts `count` items in shared memory, which has room for their padding.
__device__ void sort_in_block(Item *items, int count) {
    int width = power_of_two(count);
    for (int i = count + threadIdx.x; i < width; i += blockDim.x)
        items[i] = padding();
    __syncthreads();
    for (int run = 2; run <= width; run *= 2) {
        for (int gap = run / 2; gap > 0; gap /= 2) {
            for (int pair = threadIdx.x; pair < width / 2; pair += blockDim.x)
                exchange(items, run, gap, pair);
            __syncthreads();
        }
    }
}

__global__ void sort_medium(const __grid_constant__ Job job) {
    __shared__ Item items[TILE];
    __shared__ Element elements[TILE];
    Line line = line_at(&job.layout, blockIdx.x);
    for (int i = threadIdx.x; i < line.length; i += blockDim.x) {
        elements[i] = read_element(&job, line, i);
        items[i] = item_of(&job.order, elements[i].key, i);
    }
    sort_in_block(items, int(line.length));
    for (int i = threadIdx.x; i < line.length; i += blockDim.x)
        write_element(&job, line, i, elements[items[i].index], items[i].index);
}

// One block's share of a long line: places [begin, end), which may be none.
struct Tile {
    Line line;
    int64_t start; // of the line in scratch
    int64_t begin;
    int64_t end;
};

// One spare block for each line makes room for its partial tile, so blocks can be numbered
// without a prefix sum over lengths that the host cannot see.
__device__ int64_t first_block(const Layout &layout, int64_t number) {
    return packed_start(&layout, number) / TILE + number;
}

__device__ Tile my_tile(const Layout &layout) {
    int64_t low = 0;
    int64_t high = layout.lines - 1;
    while (low < high) {
        int64_t middle = high - (high - low) / 2;
        if (first_block(layout, middle) <= blockIdx.x)
            low = middle;
        else
            high = middle - 1;
    }
    Line line = line_at(&layout, low);
    int64_t begin = (blockIdx.x - first_block(layout, low)) * TILE;
    if (begin < 0 || begin >= line.length)
        return {};
    return {line, packed_start(&layout, low), begin, lesser(begin + TILE, line.length)};
}

__global__ void sort_tiles(const __grid_constant__ Job job, Item *to) {
    __shared__ Item items[TILE];
    Tile tile = my_tile(job.layout);
    int count = int(tile.end - tile.begin);
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        items[i] = item_of(&job.order, read_key(&job, tile.line, tile.begin + i), tile.begin + i);
    sort_in_block(items, count);
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        to[tile.start + tile.begin + i] = items[i];
}

__global__ void merge_runs(const __grid_constant__ Job job, const Item *from, Item *to,
                           int64_t run) {
    Tile tile = my_tile(job.layout);
    int64_t begin = tile.begin + threadIdx.x * SPAN;
    int64_t end = lesser(begin + SPAN, tile.end);
    if (begin < end)
        merge_span(from + tile.start, to + tile.start, tile.line.length, run, begin, end);
}

// Gathering and writing are two kernels because the result may be the input.
__global__ void gather(const __grid_constant__ Job job, const Item *items, Element *elements) {
    Tile tile = my_tile(job.layout);
    for (int64_t i = tile.begin + threadIdx.x; i < tile.end; i += blockDim.x)
        elements[tile.start + i] = read_element(&job, tile.line, items[tile.start + i].index);
}

__global__ void write_tiles(const __grid_constant__ Job job, const Item *items,
                            const Element *elements) {
    Tile tile = my_tile(job.layout);
    for (int64_t i = tile.begin + threadIdx.x; i < tile.end; i += blockDim.x)
        write_element(&job, tile.line, i, elements[tile.start + i], items[tile.start + i].index);
}

void launch_short(const Job &job, cudaStream_t stream) {
    int lanes = power_of_two(int(job.layout.longest));
    auto blocks = unsigned(divide_up(job.layout.lines * lanes, THREADS));
    sort_short<<<blocks, THREADS, 0, stream>>>(job, lanes);
}

void launch_medium(const Job &job, cudaStream_t stream) {
    auto threads = unsigned(lesser(power_of_two(int(job.layout.longest)) / 2, THREADS));
    sort_medium<<<unsigned(job.layout.lines), threads, 0, stream>>>(job);
}

// `items` and `spare` each have room for all `count` keys.
void launch_long(const Job &job, int64_t count, Item *items, Item *spare, cudaStream_t stream) {
    auto blocks = unsigned(count / TILE + job.layout.lines);
    sort_tiles<<<blocks, THREADS, 0, stream>>>(job, items);
    for (int64_t run = TILE; run < job.layout.longest; run *= 2) {
        merge_runs<<<blocks, THREADS, 0, stream>>>(job, items, spare, run);
        Item *merged = spare;
        spare = items;
        items = merged;
    }
    static_assert(sizeof(Element) <= sizeof(Item), "the spare items are reused as elements");
    auto *elements = reinterpret_cast<Element *>(spare);
    gather<<<blocks, THREADS, 0, stream>>>(job, items, elements);
    write_tiles<<<blocks, THREADS, 0, stream>>>(job, items, elements);
}

int32_t sort(sortfuzz_call *call) {
    if (!axis_in_range(call))
        return sortfuzz_fail(call, SORTFUZZ_ERROR, "axis out of range");
    Job job = job_of(call);
    if (!has_work(&job))
        return SORTFUZZ_OK;

    auto stream = static_cast<cudaStream_t>(call->stream);
    if (job.layout.longest <= SHORT_LINE) {
        launch_short(job, stream);
    } else if (job.layout.longest <= TILE) {
        launch_medium(job, stream);
    } else {
        auto *items = static_cast<Item *>(call->scratch(call, call->count * sizeof(Item)));
        auto *spare = static_cast<Item *>(call->scratch(call, call->count * sizeof(Item)));
        if (!items || !spare)
            return sortfuzz_fail(call, SORTFUZZ_UNSUPPORTED, "out of scratch");
        launch_long(job, call->count, items, spare, stream);
    }
    cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess)
        return sortfuzz_fail(call, SORTFUZZ_CUDA_ERROR, cudaGetErrorString(error));
    return SORTFUZZ_OK;
}

} // namespace

SORTFUZZ_TARGET(target) {
    declare_tensor_sort(target);
    target->device = SORTFUZZ_CUDA;
    target->capturable = 1;
    target->sort = sort;
}
