#include "harness/reduce/signature.h"

Signature signature_of(const Verdict *verdict) {
    Signature signature = {verdict->kind, verdict->rule, ""};
    memcpy(signature.where, verdict->where, sizeof signature.where);
    return signature;
}

bool places_agree(const char *first, const char *second) {
    return !first[0] || !second[0] || !strcmp(first, second);
}

bool signature_matches(const Signature *signature, const Verdict *verdict) {
    return signature->kind == verdict->kind && places_agree(signature->where, verdict->where);
}

static bool is_bad_access(Kind kind, const char *where) {
    return kind == KIND_MEMORY_FAULT || (kind == KIND_CRASH && !strcmp(where, IN_ALLOCATOR));
}

bool verdict_is_stray(const Verdict *verdict) {
    return is_bad_access(verdict->kind, verdict->where) ||
           (verdict->kind == KIND_CUDA_ERROR && verdict->fatal);
}

bool signature_is_wild(const Signature *signature) {
    Rule rule = signature->rule;
    /* An axis or a k that goes unchecked is then used as an index. */
    return is_bad_access(signature->kind, signature->where) || rule == RULE_AXIS ||
           rule == RULE_K ||
           (signature->kind == KIND_MISMATCH && rule >= RULE_PERMUTATION &&
            rule_is_about_contents(rule));
}

void signatures_add(Signatures *signatures, Signature signature) {
    for (int i = 0; i < signatures->count; i++)
        if (signatures->items[i].kind == signature.kind &&
            places_agree(signatures->items[i].where, signature.where))
            return;
    if (signatures->count < MAX_SIGNATURES)
        signatures->items[signatures->count++] = signature;
}
