#include "harness/marks/divisors.h"

#include <ctype.h>

/* nvcc's registers are a class and a number. Those that an asm statement names are not followed. */
static const char *const CLASSES[] = {"%p", "%rs", "%r", "%rd", "%rq", "%h", "%f", "%fd"};
enum { MAX_REGISTER = 1 << 20, NO_REGISTER = -1 };

static const char USES[] = "ld ldu st atom red cp tex suld sust prefetch bra brx ret exit trap bar "
                           "barrier mbarrier shfl vote match redux";

/* Takes the next register from the text. */
static int next_register(Text *text) {
    const char *end = text->at + text->length;
    for (const char *at = text->at; at < end; at++) {
        for (size_t kind = 0; *at == '%' && kind < COUNT_OF(CLASSES); kind++) {
            size_t length = strlen(CLASSES[kind]);
            if (strncmp(at, CLASSES[kind], length) != 0 || !isdigit((unsigned char)at[length]))
                continue;
            char *after;
            long number = strtol(at + length, &after, 10);
            if (number >= MAX_REGISTER || after > end)
                continue;
            *text = (Text){after, (int)(end - after)};
            return (int)((size_t)number * COUNT_OF(CLASSES) + kind);
        }
    }
    return NO_REGISTER;
}

static bool is_shadowed(const Shadows *shadows, int number) {
    return number >= 0 && (size_t)number < shadows->count && shadows->of[number];
}

static int next_shadowed(const Shadows *shadows, Text *text) {
    int number;
    while ((number = next_register(text)) != NO_REGISTER && !is_shadowed(shadows, number)) {
    }
    return number;
}

static Text results_of(const Instruction *instruction) {
    Text first = instruction_operand(instruction, 0);
    return text_starts(first, "[") ? (Text){first.at, 0} : first;
}

static Text inputs_of(const Instruction *instruction) {
    Text results = results_of(instruction), all = instruction->operands;
    const char *start = results.at + results.length;
    return (Text){start, (int)(all.at + all.length - start)};
}

static Text type_of(const Instruction *instruction) {
    Text opcode = instruction->opcode;
    return opcode.length > 4 ? (Text){opcode.at + opcode.length - 3, 3} : opcode;
}

/* In an asm statement a division by zero is PTX's, which only leaves the result unspecified. */
bool is_checked_division(const Instruction *instruction) {
    if (!instruction_is(instruction, "div rem") || instruction->by_asm)
        return false;
    Text type = type_of(instruction), divisor = instruction_operand(instruction, 2);
    return (*type.at == 's' || *type.at == 'u') && text_starts(divisor, "%");
}

/* Before a 64-bit division, nvcc branches on whether 32 bits will do. That is no use of a value. */
static bool passes_values_on(const Instruction *instruction) {
    return !instruction_is(instruction, USES) &&
           !(text_is(instruction->opcode, "and.b64") &&
             text_is(instruction_operand(instruction, 2), "-4294967296"));
}

/* True if that is news. */
static bool add_shadow(Shadows *shadows, int number) {
    if (is_shadowed(shadows, number))
        return false;
    if (!shadows->of || (size_t)number >= shadows->count) {
        size_t count = (size_t)number * 2 + 1;
        shadows->of = reallocate(shadows->of, count, sizeof *shadows->of);
        memset(shadows->of + shadows->count, 0, count - shadows->count);
        shadows->count = count;
    }
    return shadows->of[number] = true;
}

Shadows shadows_find(const Function *function) {
    Shadows shadows = {0};
    for (bool grown = true; grown;) {
        grown = false;
        for (size_t i = 0; i < function->count; i++) {
            const Instruction *instruction = &function->instructions[i];
            Text inputs = inputs_of(instruction), results = results_of(instruction);
            if (is_checked_division(instruction) ||
                (next_shadowed(&shadows, &inputs) != NO_REGISTER && passes_values_on(instruction)))
                for (int number; (number = next_register(&results)) != NO_REGISTER;)
                    grown |= add_shadow(&shadows, number);
        }
    }
    return shadows;
}

void shadows_declare(FILE *out, const Shadows *shadows) {
    fputs("\t.reg .b32 %sf_fault, %sf_from;\n\tmov.b32 %sf_fault, 0;\n", out);
    for (size_t number = 0; number < shadows->count; number++)
        if (shadows->of[number])
            fprintf(out, "\t.reg .b32 %%sf_s%zu;\n\tmov.b32 %%sf_s%zu, 0;\n", number, number);
}

static void gather(FILE *out, const Shadows *shadows, Text text, const char *sense, Text test) {
    for (int number; (number = next_shadowed(shadows, &text)) != NO_REGISTER;)
        fprintf(out, "%s%.*s max.u32 %%sf_from, %%sf_from, %%sf_s%d;\n\t", test.length ? sense : "",
                TEXT(test), number);
}

/* A choice takes nothing from the value that it passes over. */
static void gather_chosen(FILE *out, const Shadows *shadows, const Instruction *instruction) {
    Text test = instruction_operand(instruction, 3);
    bool plain = text_starts(test, "%");
    if (plain) {
        gather(out, shadows, instruction_operand(instruction, 1), "@", test);
        gather(out, shadows, instruction_operand(instruction, 2), "@!", test);
    }
    gather(out, shadows, test, "", (Text){"", 0});
}

/* A sound false settles an `and`, and a sound true an `or`, whatever the other side is. */
static void forgive_settled(FILE *out, const Shadows *shadows, const Instruction *instruction) {
    const char *sense = instruction_is(instruction, "and") ? "!" : "";
    for (int side = 1; side <= 2; side++) {
        Text test = instruction_operand(instruction, side), rest = test;
        int number = next_shadowed(shadows, &rest);
        if (!text_starts(test, "%"))
            continue;
        if (number == NO_REGISTER)
            fprintf(out, "@%s%.*s mov.b32 %%sf_from, 0;\n\t", sense, TEXT(test));
        else
            fprintf(out,
                    "setp.eq.and.u32 %%sf_test, %%sf_s%d, 0, %s%.*s;\n\t"
                    "@%%sf_test mov.b32 %%sf_from, 0;\n\t",
                    number, sense, TEXT(test));
    }
}

static void follow_use(FILE *out, const Shadows *shadows, const Instruction *instruction) {
    Text guard = instruction->guard, inputs = inputs_of(instruction);
    fputs("mov.b32 %sf_from, %sf_fault;\n\t", out);
    gather(out, shadows, guard, "", (Text){"", 0});
    gather(out, shadows, inputs, "@", guard);
    fputs("mov.b32 %sf_fault, %sf_from;\n\t", out);
}

static void follow_value(FILE *out, const Shadows *shadows, const Instruction *instruction,
                         size_t division) {
    fputs("mov.b32 %sf_from, 0;\n\t", out);
    if (division)
        fprintf(out, "setp.eq.%.*s %%sf_test, %.*s, 0;\n\t@%%sf_test mov.b32 %%sf_from, %zu;\n\t",
                TEXT(type_of(instruction)), TEXT(instruction_operand(instruction, 2)), division);
    if (instruction_is(instruction, "selp"))
        gather_chosen(out, shadows, instruction);
    else if (passes_values_on(instruction))
        gather(out, shadows, inputs_of(instruction), "", (Text){"", 0});
    if (text_is(instruction->opcode, "and.pred") || text_is(instruction->opcode, "or.pred"))
        forgive_settled(out, shadows, instruction);
    Text results = results_of(instruction), guard = instruction->guard;
    for (int number; (number = next_shadowed(shadows, &results)) != NO_REGISTER;)
        fprintf(out, "%s%.*s mov.b32 %%sf_s%d, %%sf_from;\n\t", guard.length ? "@" : "",
                TEXT(guard), number);
}

static bool has_shadowed(const Shadows *shadows, Text text) {
    return next_shadowed(shadows, &text) != NO_REGISTER;
}

void shadows_follow(FILE *out, const Shadows *shadows, const Instruction *instruction,
                    size_t division) {
    if (instruction_is(instruction, USES) && (has_shadowed(shadows, instruction->guard) ||
                                              has_shadowed(shadows, inputs_of(instruction))))
        follow_use(out, shadows, instruction);
    if (has_shadowed(shadows, results_of(instruction)))
        follow_value(out, shadows, instruction, division);
}
