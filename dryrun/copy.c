/* Copies and memsets. Each is checked against its allocations, and none moves device data. */
#include "runtime.h"

#include <string.h>

/* Zeros lead most host code to do nothing more. A large buffer is left as it is. */
enum { MOST_ZEROS = 1 << 16 };

static cudaError_t check_end(const void *address, size_t bytes, const char *doing) {
    return is_on_device(address) ? device_check(address, bytes, doing) : cudaSuccess;
}

/* Rows lie `pitch` bytes apart. The result is too large for any allocation if it overflows. */
static size_t extent_of(size_t pitch, size_t width, size_t height) {
    size_t extent;
    return __builtin_mul_overflow(pitch, height - 1, &extent) ||
                   __builtin_add_overflow(extent, width, &extent)
               ? SIZE_MAX
               : extent;
}

/* As with unified addressing, the pointers decide the direction, whatever `kind` says. */
cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind) {
    (void)kind;
    if (width == 0 || height == 0)
        return cudaSuccess;
    if (!dst || !src)
        return refuse(cudaErrorInvalidValue, "a copy of %zu bytes with a null pointer", width);
    if (height > 1 && (width > dpitch || width > spitch))
        return refuse(cudaErrorInvalidPitchValue, "a copy's rows are wider than their pitch");
    cudaError_t error = check_end(dst, extent_of(dpitch, width, height), "a copy writes");
    error = error ? error : check_end(src, extent_of(spitch, width, height), "a copy reads");
    if (error || is_on_device(dst))
        return error ? error : queue_work();
    if (is_on_device(src)) {
        error = mislead();
        memset(dst, 0, width < MOST_ZEROS ? width : MOST_ZEROS);
        return error;
    }
    for (size_t row = 0; row < height; row++)
        memmove((char *)dst + row * dpitch, (const char *)src + row * spitch, width);
    return cudaSuccess;
}
ALSO_AS(cudaMemcpy2D, _ptds);

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream) {
    (void)stream;
    return cudaMemcpy2D(dst, dpitch, src, spitch, width, height, kind);
}
ALSO_AS(cudaMemcpy2DAsync, _ptsz);

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind) {
    return cudaMemcpy2D(dst, count, src, count, count, 1, kind);
}
ALSO_AS(cudaMemcpy, _ptds);

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    (void)stream;
    return cudaMemcpy(dst, src, count, kind);
}
ALSO_AS(cudaMemcpyAsync, _ptsz);

cudaError_t cudaMemset(void *devPtr, int value, size_t count) {
    (void)value;
    if (count == 0)
        return cudaSuccess;
    if (devPtr && !is_on_device(devPtr) && host_memory_is_shared())
        return mislead();
    cudaError_t error = device_check(devPtr, count, "a memset writes");
    return error ? error : queue_work();
}
ALSO_AS(cudaMemset, _ptds);

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
    (void)stream;
    return cudaMemset(devPtr, value, count);
}
ALSO_AS(cudaMemsetAsync, _ptsz);

cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height) {
    return cudaMemset(devPtr, value, width && height ? extent_of(pitch, width, height) : 0);
}
ALSO_AS(cudaMemset2D, _ptds);

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    (void)stream;
    return cudaMemset2D(devPtr, pitch, value, width, height);
}
ALSO_AS(cudaMemset2DAsync, _ptsz);

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                               enum cudaMemcpyKind kind) {
    void *memory;
    cudaError_t error = cudaGetSymbolAddress(&memory, symbol);
    return error ? error : cudaMemcpy((char *)memory + offset, src, count, kind);
}
ALSO_AS(cudaMemcpyToSymbol, _ptds);

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream) {
    (void)stream;
    return cudaMemcpyToSymbol(symbol, src, count, offset, kind);
}
ALSO_AS(cudaMemcpyToSymbolAsync, _ptsz);

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                                 enum cudaMemcpyKind kind) {
    void *memory;
    cudaError_t error = cudaGetSymbolAddress(&memory, symbol);
    return error ? error : cudaMemcpy(dst, (char *)memory + offset, count, kind);
}
ALSO_AS(cudaMemcpyFromSymbol, _ptds);

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
    (void)stream;
    return cudaMemcpyFromSymbol(dst, symbol, count, offset, kind);
}
ALSO_AS(cudaMemcpyFromSymbolAsync, _ptsz);
