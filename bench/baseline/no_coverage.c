/* A target built with trace-pc needs this callback to load. Hypothesis has no use for it. */
__attribute__((visibility("default"))) void __sanitizer_cov_trace_pc(void);

void __sanitizer_cov_trace_pc(void) {}
