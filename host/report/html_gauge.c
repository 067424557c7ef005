/* The gauges of deviation, and the histograms of precise samples. */
#include <math.h>

#include "host/report/html.h"

enum { HISTOGRAM_LIMIT = 48, CHART_LEFT = 36, CHART_WIDTH = 480, CHART_TOP = 10, CHART_HEIGHT = 130, AXIS_LABELS = 16 };

const char *html_verdict_sign(enum verdict verdict)
{
    static const char *const signs[VERDICT_COUNT] = {"&#10003;", "&#10007;", "k", "?", "&#8211;"};
    return signs[verdict];
}

void html_write_verdict(FILE *stream, enum verdict verdict)
{
    markup_format(stream, "<span class=\"tag %s\">%s</span>", verdict_name(verdict), verdict_name(verdict));
}

/* The lines of a text log give two counts, but not the relation between them. */
static bool has_gauge(const struct record *record)
{
    const struct result *result = record->shared;
    return result->sample_count && (*result->relation || *result->counters) && isfinite(record->observed) &&
           isfinite(record->expected);
}

/* -1 and 1 are the ends of the tolerance. Where there is none, any difference is off the scale. */
static double signed_share(const struct record *record)
{
    double excess = record->observed - record->expected, allowed = fabs(record->shared->tolerance * record->expected);
    return excess == 0 ? 0 : allowed == 0 ? copysign(INFINITY, excess) : excess / allowed;
}

static bool allows_less(enum comparison comparison)
{
    return comparison == COMPARE_AT_MOST || comparison == COMPARE_BELOW;
}

static bool allows_more(enum comparison comparison)
{
    return comparison == COMPARE_AT_LEAST || comparison == COMPARE_ABOVE;
}

double deviation_share(const struct record *record)
{
    if (!has_gauge(record))
        return -1;
    double share = signed_share(record);
    return (share < 0 ? allows_less : allows_more)(record->shared->comparison) ? 0 : fabs(share);
}

static void write_gauge(FILE *stream, const struct result *result, double share)
{
    int band = result->tolerance == 0 ? 3 : 25;
    int from = allows_less(result->comparison) ? 0 : 50 - band, to = allows_more(result->comparison) ? 100 : 50 + band;
    double place = 50 + 25 * fmax(-1.9, fmin(1.9, share));
    fprintf(stream,
            "<span class=\"gauge %s\"><u style=\"left:%d%%;width:%d%%\"></u><s style=\"left:%.0f%%\"></s></span>",
            verdict_name(result->verdict), from, to - from, place);
}

void html_write_deviation(FILE *stream, const struct record *record)
{
    if (!has_gauge(record))
        return;
    struct result result = result_of(record);
    double excess = result.observed - result.expected;
    write_gauge(stream, &result, signed_share(record));
    if (result.comparison != COMPARE_EQUAL)
        markup_format(stream, "%s%g %s %g", result.verdict == VERDICT_FAIL ? "failed: " : "", result.observed,
                      comparison_symbol(result.comparison), result.expected);
    else if (result.tolerance != 0 && result.expected != 0)
        fprintf(stream, "%+.3g%% (limit %.3g%%)", 100 * excess / fabs(result.expected), 100 * result.tolerance);
    else if (excess != 0)
        fprintf(stream, "%+.8g, must be exact", excess);
    else
        fputs("exact", stream);
}

static void write_bins(FILE *stream, const struct result_histogram *histogram, double total)
{
    double tallest = 0.01, step = (double)CHART_WIDTH / (double)histogram->bin_count;
    for (size_t i = 0; i < histogram->bin_count; i++)
        tallest = fmax(tallest, fmax(histogram->samples[i] / total, histogram->true_shares[i]));
    fprintf(stream, "<text x=\"0\" y=\"%d\">%.0f%%</text><text x=\"0\" y=\"%d\">0%%</text>", CHART_TOP + 4,
            100 * tallest, CHART_TOP + CHART_HEIGHT);
    for (size_t i = 0; i < histogram->bin_count; i++) {
        double left = CHART_LEFT + step * (double)i, share = histogram->samples[i] / total;
        double height = CHART_HEIGHT * share / tallest;
        fprintf(stream, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\">", left + step / 10,
                CHART_TOP + CHART_HEIGHT - height, step * 0.8, height);
        fprintf(stream, "<title>offset %u: %u samples, %.1f%%</title></rect><path d=\"M%.1f %.1fh%.1f\"/>",
                histogram->offsets[i], histogram->samples[i], 100 * share, left,
                CHART_TOP + CHART_HEIGHT * (1 - histogram->true_shares[i] / tallest), step);
        if (i % (histogram->bin_count / (AXIS_LABELS + 1) + 1) == 0)
            fprintf(stream, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">+%u</text>", left + step / 2,
                    CHART_TOP + CHART_HEIGHT + 14, histogram->offsets[i]);
    }
}

static void write_histogram(FILE *stream, const struct record *record, const struct result_histogram *histogram)
{
    double total = 0;
    for (size_t i = 0; i < histogram->bin_count; i++)
        total += histogram->samples[i];
    markup_format(stream, "<figure><figcaption><span class=\"name\">%s</span> %s, cpu%u %s<br>", record->shared->name,
                  histogram->name, record->cpu, record->shared->counters);
    fprintf(stream, "<span class=\"dim\">%.0f samples; distance from the true distribution %.3f</span></figcaption>",
            total, histogram->distance);
    fprintf(stream, "<svg role=\"img\" viewBox=\"0 0 %d %d\">", CHART_LEFT + CHART_WIDTH,
            CHART_TOP + CHART_HEIGHT + 20);
    write_bins(stream, histogram, fmax(total, 1));
    fputs("</svg></figure>\n", stream);
}

void html_write_histograms(FILE *stream, const GPtrArray *cases)
{
    g_autoptr(GHashTable) drawn = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < cases->len; i++) {
        const GPtrArray *records = cases->pdata[i];
        for (size_t j = 0; j < records->len; j++) {
            const struct result *result = record_in(records, j)->shared;
            for (size_t k = 0; k < result->histogram_count && g_hash_table_size(drawn) < HISTOGRAM_LIMIT; k++) {
                if (!g_hash_table_add(drawn, g_strconcat(result->name, " ", result->histograms[k].name, NULL)))
                    continue;
                if (g_hash_table_size(drawn) == 1)
                    fputs(
                        "<h2>Where precise samples fell</h2><p class=\"dim\">Each bar is one instruction of the loop, "
                        "by its offset in bytes; the line is its true share. This is reported, not judged.</p>\n"
                        "<div class=\"figures\">\n",
                        stream);
                write_histogram(stream, record_in(records, j), &result->histograms[k]);
            }
        }
    }
    if (g_hash_table_size(drawn))
        fputs("</div>\n", stream);
}
