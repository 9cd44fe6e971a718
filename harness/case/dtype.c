#include "harness/case/dtype.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "saved keys are little-endian");

#define ONES(bits) (UINT64_MAX >> (64 - (bits)))
#define DTYPE(name, cuda_type, family, bits, fraction)                                             \
    {                                                                                              \
        name, cuda_type, family, (bits) / 8, fraction, false, ONES(bits), ONES((bits)-1) + 1,      \
            ONES((bits)-1) >> (fraction) << (fraction)                                             \
    }

const Dtype DTYPES[DTYPE_COUNT] = {
    [SORTFUZZ_BOOL] = DTYPE("bool", "bool", FAMILY_BOOL, 8, 0),
    [SORTFUZZ_INT8] = DTYPE("int8", "int8_t", FAMILY_SIGNED, 8, 0),
    [SORTFUZZ_UINT8] = DTYPE("uint8", "uint8_t", FAMILY_UNSIGNED, 8, 0),
    [SORTFUZZ_INT16] = DTYPE("int16", "int16_t", FAMILY_SIGNED, 16, 0),
    [SORTFUZZ_UINT16] = DTYPE("uint16", "uint16_t", FAMILY_UNSIGNED, 16, 0),
    [SORTFUZZ_INT32] = DTYPE("int32", "int32_t", FAMILY_SIGNED, 32, 0),
    [SORTFUZZ_UINT32] = DTYPE("uint32", "uint32_t", FAMILY_UNSIGNED, 32, 0),
    [SORTFUZZ_INT64] = DTYPE("int64", "int64_t", FAMILY_SIGNED, 64, 0),
    [SORTFUZZ_UINT64] = DTYPE("uint64", "uint64_t", FAMILY_UNSIGNED, 64, 0),
    [SORTFUZZ_FLOAT16] = DTYPE("float16", "__half", FAMILY_FLOAT, 16, 10),
    [SORTFUZZ_BFLOAT16] = DTYPE("bfloat16", "__nv_bfloat16", FAMILY_FLOAT, 16, 7),
    [SORTFUZZ_FLOAT32] = DTYPE("float32", "float", FAMILY_FLOAT, 32, 23),
    [SORTFUZZ_FLOAT64] = DTYPE("float64", "double", FAMILY_FLOAT, 64, 52),
    [SORTFUZZ_FLOAT8_E4M3FN] = {"float8_e4m3fn", "__nv_fp8_e4m3", FAMILY_FLOAT, 1, 3, true, 0xff,
                                0x80, 0x7e},
    [SORTFUZZ_FLOAT8_E5M2] = DTYPE("float8_e5m2", "__nv_fp8_e5m2", FAMILY_FLOAT, 8, 2),
    [SORTFUZZ_COMPLEX64] = {"complex64", "float2", FAMILY_COMPLEX, 8, 23, false, UINT64_MAX,
                            0x80000000, 0x7f800000},
};

uint64_t key_quiet_nan(const Dtype *type) {
    return type->infinity | type->infinity >> 1;
}

uint64_t key_greatest(const Dtype *type) {
    switch (type->family) {
    case FAMILY_BOOL: return 1;
    case FAMILY_SIGNED: return type->sign - 1;
    case FAMILY_UNSIGNED: return type->mask;
    default: return type->infinity - !type->finite;
    }
}

uint64_t key_least(const Dtype *type) {
    if (has_floats(type))
        return type->sign | key_greatest(type);
    return type->family == FAMILY_SIGNED ? type->sign : 0;
}

static int exponent_bias(const Dtype *type) {
    return (int)(type->infinity >> type->fraction_bits >> 1);
}

uint64_t float_from_double(const Dtype *type, double value) {
    uint64_t sign = signbit(value) ? type->sign : 0;
    if (isnan(value))
        return sign | key_quiet_nan(type);
    if (value == 0)
        return sign;
    int bias = exponent_bias(type);
    if (isinf(value) || ilogb(value) > bias + 1)
        return sign | type->infinity;
    /* The leading 1 of the significand, and a carry from rounding, add into the exponent. */
    int exponent = (int)max_of(ilogb(value), 1 - bias);
    uint64_t significand = (uint64_t)nearbyint(ldexp(fabs(value), type->fraction_bits - exponent));
    uint64_t magnitude = ((uint64_t)(exponent + bias - 1) << type->fraction_bits) + significand;
    return sign | (magnitude < type->infinity ? magnitude : type->infinity);
}

static int64_t signed_value(const Dtype *type, uint64_t key) {
    return (int64_t)((key ^ type->sign) - type->sign);
}

double key_to_double(const Dtype *type, uint64_t key) {
    if (!has_floats(type))
        return type->family == FAMILY_SIGNED ? (double)signed_value(type, key) : (double)key;
    uint64_t magnitude = key & (type->sign - 1);
    double value = magnitude == type->infinity ? INFINITY : NAN;
    if (magnitude <= key_greatest(type)) {
        int steps = (int)max_of((int64_t)(magnitude >> type->fraction_bits) - 1, 0);
        uint64_t significand = magnitude - ((uint64_t)steps << type->fraction_bits);
        value = ldexp((double)significand, steps + 1 - exponent_bias(type) - type->fraction_bits);
    }
    return copysign(value, key & type->sign ? -1 : 1);
}

static KeyText float_text(const Dtype *type, uint64_t key) {
    KeyText shown;
    double value = key_to_double(type, key);
    if (isnan(value) && (key & ~type->sign) != key_quiet_nan(type)) {
        SET_TEXT(shown.text, "0x%" PRIx64, key);
    } else if (!isfinite(value) || (value == trunc(value) && fabs(value) < 1e6)) {
        SET_TEXT(shown.text, key == type->sign ? "%.1f" : "%.0f", value);
    } else {
        int digits = 1;
        do
            SET_TEXT(shown.text, "%.*g", digits, value);
        while (float_from_double(type, strtod(shown.text, NULL)) != key && ++digits <= 17);
    }
    return shown;
}

static KeyText complex_text(uint64_t key) {
    KeyText real = float_text(COMPLEX_PART, real_part(key)),
            imaginary = float_text(COMPLEX_PART, imaginary_part(key)), shown;
    if (strchr(real.text, 'x') || strchr(imaginary.text, 'x'))
        SET_TEXT(shown.text, "0x%016" PRIx64, key);
    else
        SET_TEXT(shown.text, "%.18s%s%.18sj", real.text, imaginary.text[0] == '-' ? "" : "+",
                 imaginary.text);
    return shown;
}

KeyText key_text(const Dtype *type, uint64_t key) {
    if (type->family == FAMILY_COMPLEX)
        return complex_text(key);
    if (type->family == FAMILY_FLOAT)
        return float_text(type, key);
    KeyText shown;
    if (type->family == FAMILY_SIGNED)
        SET_TEXT(shown.text, "%" PRId64, signed_value(type, key));
    else if (key_is_nan_or_odd_bool(type, key))
        SET_TEXT(shown.text, "0x%02" PRIx64, key);
    else
        SET_TEXT(shown.text, "%" PRIu64, key);
    return shown;
}

static bool parse_integer(const Dtype *type, const char *text, uint64_t *key, Error *error) {
    bool negative = text[0] == '-';
    const char *digits = text + (negative || text[0] == '+');
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, 10);
    bool fits = errno == 0;
    if (!isdigit((unsigned char)digits[0]) || *end) {
        /* 3.0 and 1e3 are whole too, as long as a double holds them exactly. */
        double value = fabs(strtod(text, &end));
        if (end == text || *end || value != trunc(value) || value >= 0x1p53)
            return fail(error, "%.40s is not an exact whole number, as %s needs", text, type->name);
        magnitude = (uint64_t)value;
        fits = true;
    }
    if (!fits || magnitude > (negative ? key_least(type) : key_greatest(type)))
        return fail(error, "%.40s is outside the range of %s", text, type->name);
    *key = (negative ? -magnitude : magnitude) & type->mask;
    return true;
}

/* Reads the float at the start of a text, or none, and leaves `end` after it. */
static bool take_float(const Dtype *type, const char *text, char **end, uint64_t *key,
                       Error *error) {
    errno = 0;
    double value = strtod(text, end);
    *key = float_from_double(type, value);
    bool in_range = type->finite
                        ? !(fabs(value) > key_to_double(type, type->infinity))
                        : (*key & ~type->sign) != type->infinity || (isinf(value) && !errno);
    return in_range || fail(error, "%.40s is outside the range of %s%s", text, type->name,
                            type->finite ? "" : "; write \"inf\" for infinity");
}

/* As Python writes it: 1, 2j or (1+2j). */
static bool parse_complex(const char *text, uint64_t *key, Error *error) {
    uint64_t first, second = 0;
    const char *start = text + (text[0] == '(');
    char *middle, *end;
    if (!take_float(COMPLEX_PART, start, &middle, &first, error))
        return false;
    end = middle;
    if ((*middle == '+' || *middle == '-') &&
        !take_float(COMPLEX_PART, middle, &end, &second, error))
        return false;
    bool has_j = *end == 'j';
    *key = has_j && end == middle ? complex_key(0, first) : complex_key(first, second);
    return (middle > start && (has_j || end == middle) &&
            !strcmp(end + has_j, start > text ? ")" : "")) ||
           fail(error, "\"%.40s\" is not a complex number, such as \"1+2j\", or bits in hex", text);
}

bool key_parse(const Dtype *type, const char *text, uint64_t *key, Error *error) {
    char *end;
    if (strpbrk(text, "xX")) {
        errno = 0;
        *key = strtoull(text, &end, 16);
        if (text[0] != '0' || *end || errno || *key > type->mask)
            return fail(error, "%.40s is not a pattern of %d bits", text, type->size * 8);
        return true;
    }
    if (type->family == FAMILY_BOOL && (!strcasecmp(text, "true") || !strcasecmp(text, "false")))
        text = strcasecmp(text, "true") ? "0" : "1";
    if (type->family == FAMILY_COMPLEX)
        return parse_complex(text, key, error);
    if (type->family != FAMILY_FLOAT)
        return parse_integer(type, text, key, error);
    return take_float(type, text, &end, key, error) &&
           ((end > text && !*end) ||
            fail(error, "\"%.40s\" is not a number, \"nan\", \"inf\" or bits in hex", text));
}
