#include "harness/marks/delays.h"

#include "harness/marks/table.h"

#include <xxhash.h>

#define USUAL_ROW "sortfuzz_usual_delays_"

static bool has_part(const Instruction *instruction, const char *part) {
    return memmem(instruction->opcode.at, (size_t)instruction->opcode.length, part, strlen(part));
}

const char *access_of(const Instruction *instruction) {
    if (instruction_is(instruction, "atom red"))
        return "atomic";
    if (instruction_is(instruction, "fence membar"))
        return "fence";
    if (has_part(instruction, ".param") || has_part(instruction, ".local") ||
        has_part(instruction, ".const") || is_wait(instruction))
        return NULL;
    return instruction_is(instruction, "ld ldu")  ? "read"
           : instruction_is(instruction, "st cp") ? "write"
                                                  : NULL;
}

/* These are how threads signal and poll. */
bool access_stands_alone(const Instruction *instruction) {
    return has_part(instruction, ".volatile") || has_part(instruction, ".relaxed") ||
           has_part(instruction, ".acquire") || has_part(instruction, ".release");
}

bool is_wait(const Instruction *instruction) {
    return instruction_is(instruction, "bar barrier mbarrier griddepcontrol") ||
           has_part(instruction, ".wait") || has_part(instruction, ".commit");
}

void delays_write_usual_row(FILE *out, const char *id, size_t sites) {
    const size_t words = delay_row_size(sites) / sizeof(uint32_t);
    fprintf(out, "\n.global .align 16 .u32 " USUAL_ROW "%s[%zu] = {0, %u, %u, %u", id, words,
            UINT32_MAX / 2, DELAY_ANY_SCOPE, UINT32_MAX / 2);
    for (size_t word = sizeof(DelayRow) / sizeof(uint32_t); word < words; word++)
        fprintf(out, ", %u", (2000U << mix(word) % 4) << 16 | 2000U << mix(~word) % 4);
    fputs("};\n", out);
}

static void write_scramble(FILE *out) {
    for (int round = 0; round < 2; round++)
        fputs("\tshr.u32 %sf_a, %sf_dice, 16;\n\txor.b32 %sf_dice, %sf_dice, %sf_a;\n"
              "\tmul.lo.u32 %sf_dice, %sf_dice, 0x7feb352d;\n",
              out);
}

static void write_add(FILE *out, const char *special, const char *factor) {
    fprintf(out,
            "\tmov.u32 %%sf_a, %%%s;\n\tmov.u32 %%sf_b, %s;\n"
            "\tmad.lo.u32 %%sf_group, %%sf_group, %%sf_b, %%sf_a;\n",
            special, factor);
}

/* Outside sortfuzz the seed is the number of the launch, so a call that is repeated tries anew. */
void delays_write_opening(FILE *out, const char *id, const Function *function) {
    fprintf(out,
            "\t.reg .pred %%sf_sleeps;\n\t.reg .b64 %%sf_row, %%sf_launch;\n"
            "\t.reg .b32 %%sf_dice, %%sf_chance, %%sf_scopes, %%sf_victims, %%sf_group, %%sf_ns, "
            "%%sf_a, %%sf_b;\n"
            "\tld.const.u64 %%sf_row, [" DELAYS_POINTER "%s];\n"
            "\tsetp.eq.u64 %%sf_sleeps, %%sf_row, 0;\n"
            "\t@%%sf_sleeps mov.u64 %%sf_row, " USUAL_ROW "%s;\n"
            "\tld.global.v4.u32 {%%sf_dice, %%sf_chance, %%sf_scopes, %%sf_victims}, [%%sf_row];\n"
            "\tmov.u64 %%sf_launch, %%gridid;\n"
            "\t@%%sf_sleeps cvt.u32.u64 %%sf_dice, %%sf_launch;\n"
            "\txor.b32 %%sf_dice, %%sf_dice, %uU;\n",
            id, id, (uint32_t)XXH3_64bits(function->name.at, (size_t)function->name.length));
    write_scramble(out);
    fputs("\tmov.u32 %sf_group, %tid.z;\n", out);
    write_add(out, "tid.y", "%ntid.y");
    write_add(out, "tid.x", "%ntid.x");
    fputs("\tshr.u32 %sf_a, %sf_dice, 29;\n\tshl.b32 %sf_a, %sf_a, 2;\n"
          "\tbfe.u32 %sf_a, %sf_scopes, %sf_a, 4;\n\tshr.u32 %sf_group, %sf_group, %sf_a;\n",
          out);
    write_add(out, "ctaid.z", "40503");
    write_add(out, "ctaid.y", "40503");
    write_add(out, "ctaid.x", "40503");
    /* A function that was not inlined would otherwise throw the same dice in each call. */
    if (!function->kernel)
        write_add(out, "clock", "40503");
    fputs("\tadd.u32 %sf_dice, %sf_dice, %sf_group;\n", out);
    write_scramble(out);
    fputs("\tsetp.gt.u32 %sf_sleeps, %sf_dice, %sf_victims;\n"
          "\t@%sf_sleeps mov.u32 %sf_chance, 0;\n",
          out);
}

/* Each sleep takes an eighth off the chance, so that a long loop has only a few dozen. */
void delays_write_site(FILE *out, size_t site) {
    fprintf(out,
            "mad.lo.u32 %%sf_dice, %%sf_dice, 747796405, 2891336453U;\n\t"
            "setp.lt.u32 %%sf_sleeps, %%sf_dice, %%sf_chance;\n\t"
            "mov.u32 %%sf_ns, 0;\n\t"
            "@%%sf_sleeps ld.global.u16 %%sf_ns, [%%sf_row+%zu];\n\t"
            "setp.ne.u32 %%sf_sleeps, %%sf_ns, 0;\n\t"
            "@%%sf_sleeps nanosleep.u32 %%sf_ns;\n\t"
            "@%%sf_sleeps mul.hi.u32 %%sf_chance, %%sf_chance, 0xe0000000U;\n\t",
            sizeof(DelayRow) + site * sizeof(uint16_t));
}
