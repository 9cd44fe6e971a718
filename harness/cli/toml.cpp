#include "harness/cli/toml.h"

#include <cstdio>
#include <cstring>
#include <sstream>
#include <toml++/toml.h>

char *toml_to_json(const char *text, size_t size, char *error, size_t error_size) {
    try {
        const toml::table table = toml::parse(std::string_view(text, size));
        std::ostringstream json;
        json << toml::json_formatter(table);
        return strdup(json.str().c_str());
    } catch (const toml::parse_error &cause) {
        std::snprintf(error, error_size, "line %u: %s", cause.source().begin.line, cause.what());
        return nullptr;
    }
}
