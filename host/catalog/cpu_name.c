#include "host/catalog/cpu_name.h"

#include "host/catalog/model.h"

static bool read_part(const char *text, unsigned base, unsigned limit, unsigned *number)
{
    guint64 value = 0;
    bool valid = g_ascii_string_to_unsigned(text, base, 0, limit, &value, NULL);
    *number = (unsigned)value;
    return valid;
}

static bool read_id(const char *name, struct cpu_id *id)
{
    static const char *const vendors[] = {"GenuineIntel", "AuthenticAMD", "HygonGenuine"};
    g_auto(GStrv) parts = g_strsplit(name, "-", 4);
    if (g_strv_length(parts) < 3 || g_strlcpy(id->vendor, parts[0], sizeof id->vendor) != sizeof id->vendor - 1)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(vendors); i++)
        if (g_ascii_strcasecmp(parts[0], vendors[i]) == 0)
            g_strlcpy(id->vendor, vendors[i], sizeof id->vendor);
    bool has_family = read_part(parts[1], 10, 270, &id->family) || read_part(parts[1], 16, 0xf, &id->family);
    return has_family && read_part(parts[2], 16, 0xff, &id->model) &&
           (!parts[3] || read_part(parts[3], 16, 0xf, &id->stepping));
}

static bool read_core_kind(struct span kind, struct cpu_id *id)
{
    for (const struct core_kind *known = core_kinds; known < core_kinds + CORE_KINDS; known++) {
        if (span_is(kind, known->name)) {
            id->core_type = known->core_type;
            id->native_model = known->native_model;
            return true;
        }
    }
    return false;
}

bool cpu_from_name(const char *name, struct cpu *cpu, GError **error)
{
    struct span model_span, kind;
    bool has_kind = span_split(span_of(name), ':', &model_span, &kind);
    g_autofree char *model = g_strndup(model_span.start, model_span.length);
    struct cpu_id id = {0};
    if (read_id(model, &id) && (!has_kind || read_core_kind(kind, &id)))
        cpu_imagine(cpu, &id);
    else if (has_kind || !cpu_imagine_model(cpu, model))
        return error_set(error, "'%s' is not a CPU; expected " CPU_NAME_HELP, name);
    return true;
}
