/* Reads PTX as far as a pass needs to: its functions, their instructions, and the source line of
 * each. Everything points into the text, which is left as it is. */
#ifndef SORTFUZZ_PTX_H
#define SORTFUZZ_PTX_H

#include "harness/base/base.h"

typedef struct Text {
    const char *at;
    int length;
} Text;

/* For "%.*s". */
#define TEXT(text) (text).length, (text).at

bool text_is(Text text, const char *word);
bool text_starts(Text text, const char *word);

/* A source line. Places are numbered from 1, and 0 stands for none. */
typedef struct Place {
    int file;
    int line;
    int column;
    int inlined_at; /* the earlier place that this one was inlined at */
} Place;

typedef struct Instruction {
    const char *start;
    Text guard;  /* "%p1" or "!%p1", or empty */
    Text opcode; /* "div.s32" */
    Text operands;
    int place;
    int near;    /* the place, or else that of the code which led here */
    bool leads;  /* it starts a basic block */
    bool by_asm; /* the author wrote it, in an asm statement */
} Instruction;

/* Whether the opcode, less its suffixes, is one of the words, which spaces divide. */
bool instruction_is(const Instruction *instruction, const char *words);

/* Empty if there are not that many. */
Text instruction_operand(const Instruction *instruction, int number);

typedef struct Function {
    Text name;
    bool kernel;
    bool unbounded;   /* a kernel with no limit on its threads or registers */
    const char *body; /* its opening brace */
    Instruction *instructions;
    size_t count;
} Function;

typedef struct SourceFile {
    int number;
    Text path; /* as quoted, with its escapes */
} SourceFile;

typedef struct Ptx {
    int architecture;  /* 90 for sm_90a */
    const char *start; /* just past the directives that must come first */
    Function *functions;
    size_t function_count;
    Place *places;
    size_t place_count;
    SourceFile *files;
    size_t file_count;
} Ptx;

/* Free the result, whether it succeeds or not. */
bool ptx_parse(const char *text, Ptx *ptx, Error *error);
void ptx_free(Ptx *ptx);

#endif
